from itertools import combinations

n, total = map(int, input().split())
values = list(map(int, input().split()))
for first, second in combinations(range(n), 2):
    if values[first] + values[second] == total:
        print(first + 1, second + 1)
        break
else:
    print(-1)
