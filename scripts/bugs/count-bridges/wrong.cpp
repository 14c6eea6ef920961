// The bug: the walk skips every edge to the parent, and not just the one it came by.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

vector<int> near[100001];
int entered[100001], ticks, bridges;

int walk(int v, int parent) {
    int low = entered[v] = ++ticks;
    for (int u : near[v])
        if (u != parent) low = min(low, entered[u] ? entered[u] : walk(u, v));
    bridges += parent && low == entered[v];
    return low;
}

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<pair<int, int>> edges(m);
    for (auto &e : edges) scanf("%d %d", &e.first, &e.second);
    for (auto [u, v] : edges) near[u].push_back(v), near[v].push_back(u);
    walk(1, 0);
    printf("%d\n", bridges);
}
