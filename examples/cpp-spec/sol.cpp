#include <algorithm>
#include <cstdio>

int main() {
    int n;
    scanf("%d", &n);
    long long best = 0, ending_here = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        scanf("%lld", &x);
        ending_here = std::max(ending_here + x, x);
        best = std::max(best, ending_here);
    }
    printf("%lld\n", best);
}
