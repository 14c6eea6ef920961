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
    for (int v = 1; v <= n; v++) {
        int at = v;
        for (int step = 0; step < k; step++) at = parent[at];
        count += at != 0;
    }
    printf("%d\n", count);
}
