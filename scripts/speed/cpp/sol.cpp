#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<int> moves(m), stack;
    for (int &item : moves) cin >> item;
    vector<bool> placed(n + 1);
    for (int i = m - 1; i >= 0; i--)
        if (!placed[moves[i]]) placed[moves[i]] = true, stack.push_back(moves[i]);
    for (int item = 1; item <= n; item++)
        if (!placed[item]) stack.push_back(item);
    for (int i = 0; i < n; i++) cout << stack[i] << " \n"[i + 1 == n];
}
