# Keep a bag of numbers. "del" removes one copy if there is one; "sum" prints the total.
q                   | 1 <= q <= 2e5
repeat q            | count("sum") >= 1
    either
        op x        | op in {"add", "del"}; 1 <= x <= 1e9
        "sum"
