// The bug: it starts from 0, which only an all-negative array shows.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    long long best = 0, here = 0;
    for (auto x : a) best = max(best, here = max(x, here + x));
    printf("%lld\n", best);
}
