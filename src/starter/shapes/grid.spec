h w         | 1 <= h, w <= 1000
repeat h
    row     | row in [.#]; len(row) == w
