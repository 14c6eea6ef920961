# Print two different places, from 1, whose values add up to s; or -1 if there are none.
n s     | 2 <= n <= 1e5; 2 <= s <= 2e9
a[n]    | 1 <= a <= 1e9
