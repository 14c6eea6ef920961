#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

using Point = pair<long long, long long>;
long long cross(Point o, Point a, Point b) {
    return (a.first - o.first) * (b.second - o.second) - (a.second - o.second) * (b.first - o.first);
}

int main() {
    int n;
    scanf("%d", &n);
    vector<Point> p(n);
    for (auto &q : p) scanf("%lld %lld", &q.first, &q.second);
    sort(p.begin(), p.end());
    int sides = 0;
    for (auto a : p)
        for (auto b : p)
            sides += a != b && all_of(p.begin(), p.end(), [&](Point c) {
                return cross(a, b, c) > 0 || (cross(a, b, c) == 0 && min(a, b) <= c && c <= max(a, b));
            });
    printf("%d\n", sides);
}
