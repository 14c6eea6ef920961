// Prints the sum of a tree's depths, by walking up to the root from every vertex.
#include <cstdio>
#include <vector>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    std::vector<std::vector<int>> neighbours(n + 1);
    for (int i = 1, u, v; i < n && scanf("%d %d", &u, &v) == 2; i++) {
        neighbours[u].push_back(v);
        neighbours[v].push_back(u);
    }
    std::vector<int> parent(n + 1), order{1};
    for (int i = 0; i < n; i++)
        for (int next : neighbours[order[i]])
            if (next != parent[order[i]]) parent[next] = order[i], order.push_back(next);
    long long total = 0;
    for (int v = 1; v <= n; v++)
        for (int up = v; up != 1; up = parent[up]) total++;
    printf("%lld\n", total);
}
