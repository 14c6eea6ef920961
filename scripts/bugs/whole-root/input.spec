# Print the square root of x, rounded down.
x   | 0 <= x <= 1e18
