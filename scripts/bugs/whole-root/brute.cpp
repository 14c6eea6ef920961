#include <algorithm>
#include <cstdio>
#include <cmath>
#include <vector>
using namespace std;

int main() {
    long long x, root = 0;
    scanf("%lld", &x);
    for (long long bit = 1 << 30; bit > 0; bit /= 2)
        if ((root + bit) * (root + bit) <= x) root += bit;
    printf("%lld\n", root);
}
