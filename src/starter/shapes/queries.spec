n q             | 1 <= n, q <= 2e5
a[n]            | 1 <= a <= 1e9
repeat q
    either
        1 p x   | 1 <= p <= n; 1 <= x <= 1e9
        2 l r   | 1 <= l <= r <= n
