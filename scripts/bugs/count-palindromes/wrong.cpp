// The bug: the mirrored radius is not cut off at the edge of the known palindrome.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>
using namespace std;

int main() {
    static char s[200001];
    scanf("%s", s);
    int n = strlen(s);
    vector<int> radius(n);
    long long count = 0;
    for (int i = 0, left = 0, right = -1; i < n; i++) {
        int k = i > right ? 1 : radius[left + right - i];
        while (i - k >= 0 && i + k < n && s[i - k] == s[i + k]) k++;
        count += radius[i] = k;
        if (i + k - 1 > right) left = i - k + 1, right = i + k - 1;
    }
    printf("%lld\n", count);
}
