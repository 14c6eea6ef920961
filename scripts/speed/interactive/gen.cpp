#include <bits/stdc++.h>
using namespace std;

int main(int, char **argv) {
    mt19937 random(atoll(argv[1]));
    int n = 1 + random() % 1000000;
    cout << n << " " << 1 + random() % n << "\n";
}
