# Root a tree at 1. Count its depth-first orders, modulo 1e9 + 7.
n           | 2 <= n <= 1e5
repeat n-1  | tree(n, u, v)
    u v
