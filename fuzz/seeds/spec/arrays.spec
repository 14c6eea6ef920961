t               | 1 <= t <= 1e4
repeat t        | sum(n) <= 2e5
    n k         | 1 <= k <= n <= 2e5; n % 2 == 0
    a[n]        | -1e18 <= a <= 1e18; sorted(a)
    p[n]        | permutation(p)
    b[i in 2..n] | 1 <= b < i; b[i] <= b[i-1] + 1
