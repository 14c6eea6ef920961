n, m = map(int, input().split())
moves = list(map(int, input().split()))
print(*dict.fromkeys([*reversed(moves), *range(1, n + 1)]))
