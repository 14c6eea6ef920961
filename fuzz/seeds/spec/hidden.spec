repeat hidden t | 1 <= t <= 100; distinct((x, y))
    x y         | 1 <= x, y <= 2^64; x != y
0 0
p q             | 2 <= p, q <= 1e9; prime(p); power_of_two(q)
