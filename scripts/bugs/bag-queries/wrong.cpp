// The bug: erasing by value removes every copy.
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
    multiset<int> bag;
    long long sum = 0;
    while (q-- && scanf("%s", op)) {
        if (op[0] == 's') printf("%lld\n", sum);
        else if (scanf("%d", &x), op[0] == 'a') bag.insert(x), sum += x;
        else if (bag.erase(x)) sum -= x;
    }
}
