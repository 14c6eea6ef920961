# Count the bridges of a connected graph, in which two edges may join the same pair.
n m         | 4 <= n <= 1e5; 1 <= m <= 2e5
repeat m    | graph(n, u, v, connected)
    u v     | u != v
