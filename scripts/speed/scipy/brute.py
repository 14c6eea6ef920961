n, m = map(int, input().split())
stack = list(range(1, n + 1))
for item in map(int, input().split()):
    stack.remove(item)
    stack.insert(0, item)
print(*stack)
