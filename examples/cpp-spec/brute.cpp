#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    long long best = a[0];
    for (int left = 0; left < n; left++) {
        long long sum = 0;
        for (int right = left; right < n; right++) best = std::max(best, sum += a[right]);
    }
    printf("%lld\n", best);
}
