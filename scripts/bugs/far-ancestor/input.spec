# Root a tree at 1. Print how many vertices have an ancestor k levels up.
n           | 2 <= n <= 1e5
repeat n-1  | tree(n, u, v)
    u v
k           | 1 <= k <= n
