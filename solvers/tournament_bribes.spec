# Count the bribes that win a knockout, from each starting place
n k             | 1 <= n, k <= 2^20; power_of_two(n)
others[n-1]     | 1 <= others <= 2^20; distinct(k, others)
