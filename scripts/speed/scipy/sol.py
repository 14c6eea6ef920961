from scipy.optimize import linear_sum_assignment  # type: ignore

n, m = map(int, input().split())
last_move = {item: time for time, item in enumerate(map(int, input().split()), 1)}
# The cheapest way to give out the places puts the items in order of their keys.
keys = [-last_move.get(item, -item) for item in range(1, n + 1)]
_, items = linear_sum_assignment([[-place * key for key in keys] for place in range(n)])
print(*(items + 1))
