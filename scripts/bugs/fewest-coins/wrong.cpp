// The bug: it is greedy.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    long long coins = 0;
    for (int i = n - 1; i >= 0; i--) coins += k / a[i], k %= a[i];
    printf("%lld\n", coins + k);
}
