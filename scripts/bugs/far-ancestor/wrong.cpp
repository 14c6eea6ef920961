// The bug: the jump table has four levels, so it fails from k = 16 on.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<vector<int>> near(n + 1);
    for (int i = 1, u, v; i < n; i++) {
        scanf("%d %d", &u, &v);
        near[u].push_back(v);
        near[v].push_back(u);
    }
    vector<int> order{1}, parent(n + 1);
    for (int i = 0; i < n; i++)
        for (int v : near[order[i]])
            if (v != parent[order[i]]) parent[v] = order[i], order.push_back(v);
    int k, count = 0;
    scanf("%d", &k);
    vector<vector<int>> up(4, parent);
    for (int j = 1; j < 4; j++)
        for (int v = 1; v <= n; v++) up[j][v] = up[j - 1][up[j - 1][v]];
    for (int v = 1; v <= n; v++) {
        int at = v, left = k;
        for (int j = 3; j >= 0; j--)
            if (left >= 1 << j) at = up[j][at], left -= 1 << j;
        count += at != 0;
    }
    printf("%d\n", count);
}
