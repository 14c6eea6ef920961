// The bug: the remainder of a negative prefix sum is negative.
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
    map<long long, long long> seen{{0, 1}};
    long long prefix = 0, count = 0;
    for (auto x : a) count += seen[(prefix += x) % k]++;
    printf("%lld\n", count);
}
