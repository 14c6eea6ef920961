# Cut logs into k pieces of one whole length. Print the greatest such length, or 0.
n k     | 2 <= n <= 1e5; 1 <= k <= 1e9
a[n]    | 1 <= a <= 1e5
