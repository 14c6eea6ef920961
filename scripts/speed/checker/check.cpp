#include <bits/stdc++.h>
using namespace std;

int main(int, char **argv) {
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    int n;
    input >> n;
    for (int i = 0, given, right; i < n; i++) {
        answer >> right;
        if (!(output >> given) || given != right) {
            cerr << "number " << i + 1 << " differs\n";
            return 1;
        }
    }
    cerr << "ok " << n << " numbers\n";
}
