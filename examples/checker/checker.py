"""Called as testlib's checkers are: input, output, answer. Exits with 1 if the output is wrong."""

import sys


def numbers(path: str) -> list[int]:
    with open(path) as file:
        return [int(token) for token in file.read().split()]


n, total, *values = numbers(sys.argv[1])
output, answer = numbers(sys.argv[2]), numbers(sys.argv[3])
if output == [-1]:
    if answer != [-1]:
        sys.exit(f"there is a pair: {answer}")
elif len(output) != 2 or not all(1 <= place <= n for place in output):
    sys.exit("expected two places")
elif output[0] == output[1]:
    sys.exit("the two places are the same")
elif values[output[0] - 1] + values[output[1] - 1] != total:
    sys.exit("the values do not add up")
