# Count the stretches whose sum is a multiple of k.
n k     | 1 <= n <= 2e5; 1 <= k <= 1e9
a[n]    | -1e9 <= a <= 1e9
