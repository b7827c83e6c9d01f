"""A program as it is written for one run, with its state at the top level."""

import sys
from functools import cache

N = 12
used = [False] * N
seen = {}
powers = [1]
count = 0
STEPS = (1, 2)
sys.setrecursionlimit(10**6)


def search(depth):
    global count
    if depth == size:
        count += 1
    for i in range(size):
        if not used[i] and i != depth:
            used[i] = True
            search(depth + 1)
            used[i] = False


def reach(x):
    if x in seen or x > 9 * size:
        return 0
    seen[x] = True
    return 1 + sum(reach(x + step) for step in STEPS)


@cache
def scaled(k):
    return k * size


def fibonacci(k, memo={0: 0, 1: 1}):
    if k not in memo:
        memo[k] = fibonacci(k - 1) + fibonacci(k - 2)
    return memo[k]


def answer(n):
    global size
    size = n
    search(0)
    while len(powers) <= 20 * n:
        powers.append(powers[-1] * n)
    return count, reach(0), len(seen), powers[-1] % 1009, scaled(3), fibonacci(15 * n)


# (0, 10, 10, 1, 3, 610); (1, 19, 19, 175, 6, 832040); (2, 28, 28, 904, 9, 1134903170); (9, 37, 37, 909, 12, 1548008755920); (44, 46, 46, 939, 15, 2111485077978050); (265, 55, 55, 763, 18, 2880067194370816120); (1854, 64, 64, 759, 21, 3928413764606871165730)
