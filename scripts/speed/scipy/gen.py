import random
import sys

random.seed(int(sys.argv[1]))
n, m = random.randint(1, 20), random.randint(1, 20)
print(n, m)
print(*[random.randint(1, n) for _ in range(m)])
