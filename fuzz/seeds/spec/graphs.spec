n m         | 2 <= n <= 1e9; 0 <= m <= 2e5
repeat m    | graph(n, u, v, simple, directed, acyclic)
    u v w   | decimals(w, 3); 0 <= w <= 100
k           | 1 <= k <= 1e5
repeat k-1  | tree(k, x, y, from0)
    x y
