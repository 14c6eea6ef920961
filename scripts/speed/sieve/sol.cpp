// Move-to-front on the first n primes, which a sieve finds before any input is read.
#include <bits/stdc++.h>
using namespace std;

int main() {
    const int limit = 20000000;
    vector<int> least_factor(limit + 1), primes;
    for (int i = 2; i <= limit; i++) {
        if (!least_factor[i]) least_factor[i] = i, primes.push_back(i);
        for (int prime : primes) {
            if (prime > least_factor[i] || 1LL * prime * i > limit) break;
            least_factor[prime * i] = prime;
        }
    }

    int n, m, item;
    cin >> n >> m;
    vector<int> stack(primes.begin(), primes.begin() + n);
    while (m-- && cin >> item) {
        int prime = least_factor[primes[item - 1] * primes[item - 1]];
        stack.erase(find(stack.begin(), stack.end(), prime));
        stack.insert(stack.begin(), prime);
    }
    for (int i = 0; i < n; i++)
        cout << lower_bound(primes.begin(), primes.end(), stack[i]) - primes.begin() + 1 << " \n"[i + 1 == n];
}
