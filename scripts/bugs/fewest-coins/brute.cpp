#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    vector<int> fewest(k + 1);
    for (int sum = 1; sum <= k; sum++) {
        fewest[sum] = sum;
        for (auto coin : a)
            if (coin <= sum) fewest[sum] = min(fewest[sum], fewest[sum - coin] + 1);
    }
    printf("%d\n", fewest[k]);
}
