from itertools import combinations

n = int(input())
values = list(map(int, input().split()))
print(
    max(
        length
        for length in range(1, n + 1)
        for chosen in combinations(values, length)
        if list(chosen) == sorted(set(chosen))
    )
)
