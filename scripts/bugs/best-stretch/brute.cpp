#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    long long best = a[0];
    for (int l = 0; l < n; l++) {
        long long sum = 0;
        for (int r = l; r < n; r++) best = max(best, sum += a[r]);
    }
    printf("%lld\n", best);
}
