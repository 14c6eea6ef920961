// The bug: the midpoint rounds down, so the search can loop for ever.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    volatile long long low = 0, high = *max_element(a.begin(), a.end());
    while (low < high) {
        long long length = max(1LL, (low + high) / 2), pieces = 0;
        for (auto x : a) pieces += x / length;
        if (pieces >= k) low = length;
        else high = length - 1;
    }
    printf("%lld\n", low);
}
