# Print the largest sum of a non-empty stretch.
n       | 3 <= n <= 2e5
a[n]    | -1e9 <= a <= 1e9
