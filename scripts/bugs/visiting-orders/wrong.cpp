// The bug: the factorial is an int, which a vertex with 13 children overflows.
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
    long long orders = 1;
    for (int v = 1; v <= n; v++) {
        unsigned factorial = 1;
        for (unsigned i = 1; i <= near[v].size() - (v != 1); i++) factorial *= i;
        orders = orders * factorial % 1000000007;
    }
    printf("%lld\n", orders);
}
