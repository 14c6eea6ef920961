n, total = map(int, input().split())
values = list(map(int, input().split()))
place_of = {value: place for place, value in enumerate(values, 1)}
for place, value in enumerate(values, 1):
    if total - value in place_of:
        print(place_of[total - value], place)
        break
else:
    print(-1)
