# The greatest sum of a non-empty stretch of a.
n     | 1 <= n <= 1000
a[n]  | -1000 <= a <= 1000
