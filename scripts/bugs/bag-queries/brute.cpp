#include <algorithm>
#include <cstdio>
#include <numeric>
#include <set>
#include <vector>
using namespace std;

int main() {
    int q, x;
    char op[8];
    scanf("%d", &q);
    vector<long long> bag;
    while (q-- && scanf("%s", op)) {
        if (op[0] == 's') printf("%lld\n", accumulate(bag.begin(), bag.end(), 0LL));
        else if (scanf("%d", &x), op[0] == 'a') bag.push_back(x);
        else if (auto at = find(bag.begin(), bag.end(), x); at != bag.end()) bag.erase(at);
    }
}
