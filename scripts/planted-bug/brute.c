#include <stdio.h>

int main(void) {
    int n, a[1000];
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &a[i]) != 1) return 1;
    int best = a[0];
    for (int start = 0; start < n; start++)
        for (int end = start, sum = 0; end < n; end++)
            if ((sum += a[end]) > best) best = sum;
    printf("%d\n", best);
}
