"""Prints the length of the longest strictly increasing subsequence."""

from bisect import bisect_right

input()
least_ends: list[int] = []
for value in map(int, input().split()):
    place = bisect_right(least_ends, value)
    least_ends[place : place + 1] = [value]
print(len(least_ends))
