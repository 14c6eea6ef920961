// The bug: when every number is negative, it takes the empty stretch.
#include <stdio.h>

int main(void) {
    int n, value, best = 0, ending_here = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%d", &value) == 1) {
        ending_here = (ending_here > 0 ? ending_here : 0) + value;
        if (ending_here > best) best = ending_here;
    }
    printf("%d\n", best);
}
