n q                 | 1 <= n, q <= 2e5; n * q <= 1e6
repeat q            | count(2) >= 1
    either
        1 l r       | 1 <= l <= r <= n
        2 op        | op in {"add", "del"}
        case
            "set" k | 0 <= k <= min(n, 5)
            a[k]    | 1 <= a <= 9; distinct(a)
