#include <bits/stdc++.h>
using namespace std;

int main() {
    int low = 1, high;
    cin >> high;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        cout << "? " << middle << endl;
        string reply;
        cin >> reply;
        if (reply == "<") high = middle - 1;
        else low = middle;
    }
    cout << "! " << low << endl;
}
