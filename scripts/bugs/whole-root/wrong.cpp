// The bug: a double cannot hold a large x.
#include <algorithm>
#include <cstdio>
#include <cmath>
#include <vector>
using namespace std;

int main() {
    long long x;
    scanf("%lld", &x);
    printf("%lld\n", (long long)sqrt((double)x));
}
