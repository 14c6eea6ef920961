#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m, item;
    cin >> n >> m;
    vector<int> stack(n);
    iota(stack.begin(), stack.end(), 1);
    while (m-- && cin >> item) {
        stack.erase(find(stack.begin(), stack.end(), item));
        stack.insert(stack.begin(), item);
    }
    for (int i = 0; i < n; i++) cout << stack[i] << " \n"[i + 1 == n];
}
