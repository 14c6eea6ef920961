#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    long long count = 0;
    for (int l = 0; l < n; l++) {
        long long sum = 0;
        for (int r = l; r < n; r++) count += (sum += a[r]) % k == 0;
    }
    printf("%lld\n", count);
}
