// Called as testlib's interactors are. Exits with 1 if the solution is wrong.
#include <cstdio>

int main(int, char **argv) {
    int n, secret;
    fscanf(fopen(argv[1], "r"), "%d %d", &n, &secret);
    printf("%d\n", n);
    fflush(stdout);
    int allowed = 1;
    while (n >> allowed) allowed++;
    for (int used = 0; used < allowed; used++) {
        int guess;
        if (scanf("%d", &guess) != 1) {
            fputs("expected a guess\n", stderr);
            return 1;
        }
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
        fflush(stdout);
        if (guess == secret) return 0;
    }
    fprintf(stderr, "not found in %d guesses\n", allowed);
    return 1;
}
