# Print the largest sum of a non-empty stretch of the array.
n       | 1 <= n <= 2e5
a[n]    | -1e9 <= a <= 1e9
