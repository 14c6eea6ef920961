n m         | 2 <= n <= 2e5; 1 <= m <= 2e5
repeat m    | graph(n, u, v, simple, connected)
    u v w   | 1 <= w <= 1e9
