// The bug: a point in the middle of a side is kept on the upper hull.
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
    int corners = 0;
    for (int upper = 0; upper < 2; upper++) {
        vector<Point> hull;
        for (auto q : p) {
            while (hull.size() > 1 && cross(hull[hull.size() - 2], hull.back(), q) < 1 - upper) hull.pop_back();
            hull.push_back(q);
        }
        corners += hull.size() - 1;
        reverse(p.begin(), p.end());
    }
    printf("%d\n", corners);
}
