#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>
using namespace std;

int main() {
    static char s[200001];
    scanf("%s", s);
    int n = strlen(s);
    long long count = 0;
    for (int i = 0; i < n; i++)
        for (int k = 0; i - k >= 0 && i + k < n && s[i - k] == s[i + k]; k++) count++;
    printf("%lld\n", count);
}
