# Print the longest chain of envelopes, each strictly wider and taller than the last.
n           | 1 <= n <= 1e5
repeat n    | distinct((w, h))
    w h     | 1 <= w, h <= 1e9
