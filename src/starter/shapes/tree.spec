n           | 2 <= n <= 2e5
repeat n-1  | tree(n, u, v)
    u v
