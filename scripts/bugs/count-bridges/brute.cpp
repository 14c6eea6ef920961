#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<pair<int, int>> edges(m);
    for (auto &e : edges) scanf("%d %d", &e.first, &e.second);
    int bridges = 0;
    for (int gone = 0; gone < m; gone++) {
        vector<int> part(n + 1);
        for (int v = 1; v <= n; v++) part[v] = v;
        for (int e = 0; e < m; e++)
            if (e != gone) replace(part.begin(), part.end(), +part[edges[e].first], +part[edges[e].second]);
        bridges += part[edges[gone].first] != part[edges[gone].second];
    }
    printf("%d\n", bridges);
}
