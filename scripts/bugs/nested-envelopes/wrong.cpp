// The bug: envelopes of equal width are sorted by rising height.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<pair<int, int>> a(n);
    for (auto &p : a) scanf("%d %d", &p.first, &p.second);
    sort(a.begin(), a.end());
    vector<int> tails;
    for (auto [w, h] : a) {
        auto at = lower_bound(tails.begin(), tails.end(), h);
        if (at == tails.end()) tails.push_back(h);
        else *at = h;
    }
    printf("%zu\n", tails.size());
}
