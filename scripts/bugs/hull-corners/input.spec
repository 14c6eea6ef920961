# Count the corners of the convex hull.
n           | 4 <= n <= 1e5
repeat n    | distinct((x, y))
    x y     | -1e9 <= x, y <= 1e9
