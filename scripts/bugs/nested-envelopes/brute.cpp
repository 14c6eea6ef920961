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
    vector<int> chain(n, 1);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            if (a[j].first < a[i].first && a[j].second < a[i].second) chain[i] = max(chain[i], chain[j] + 1);
    printf("%d\n", *max_element(chain.begin(), chain.end()));
}
