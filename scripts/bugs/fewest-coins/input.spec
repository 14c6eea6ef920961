# Print the fewest coins that make s, given a coin of 1 and n other kinds.
n s     | 1 <= n <= 100; 1 <= s <= 1e5
c[n]    | 2 <= c <= 1e5; increasing(c)
