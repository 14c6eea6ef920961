#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    long long length = *max_element(a.begin(), a.end());
    for (; length > 0; length--) {
        long long pieces = 0;
        for (auto x : a) pieces += x / length;
        if (pieces >= k) break;
    }
    printf("%lld\n", length);
}
