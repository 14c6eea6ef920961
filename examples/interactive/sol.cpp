#include <cstdio>

int main() {
    int low = 1, high;
    scanf("%d", &high);
    while (true) {
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        char reply;
        if (scanf(" %c", &reply) != 1 || reply == '=') return 0;
        if (reply == '<') high = guess;
        else low = guess;
    }
}
