h w         | 1 <= h, w <= 1000
repeat h    | count(row, "A") == 1
    row     | row in [.#A]; len(row) == w
s           | balanced(s); 2 <= len(s) <= 100
d           | d in [0-9]; 1 <= len(d) <= 50; d[1] != "0"
