n           | 1 <= n <= 500
repeat n    | symmetric(a); count(a, 0) <= 5
    a[n]    | a in {0, 1, 5}
c[n]        | c == -1 or 1 <= c <= n; sum(c) <= 1000
