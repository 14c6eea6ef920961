#include <bits/stdc++.h>
using namespace std;

int main(int, char **argv) {
    int n, hidden, guess;
    ifstream(argv[1]) >> n >> hidden;
    cout << n << endl;
    char kind;
    for (int asked = 0; asked <= 20 && cin >> kind >> guess; asked++) {
        if (kind == '!') return guess != hidden;
        cout << (hidden < guess ? "<" : ">=") << endl;
    }
    return 1;
}
