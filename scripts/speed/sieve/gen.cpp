#include <bits/stdc++.h>
using namespace std;

int main(int, char **argv) {
    mt19937 rng(atoi(argv[1]));
    int n = rng() % 20 + 1, m = rng() % 20 + 1;
    cout << n << ' ' << m << '\n';
    for (int i = 0; i < m; i++) cout << rng() % n + 1 << " \n"[i + 1 == m];
}
