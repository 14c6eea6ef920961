# Complete the last column of a permutation's sorted rotations
n       | 1 <= n <= 1e5
m       | 0 <= m <= n
r[m]    | 1 <= r <= n
