"""Over all permutations of n, count the stretches that hold consecutive values."""
from itertools import permutations

def answer(n):
    return sum(
        max(p[i:j]) - min(p[i:j]) == j - i - 1
        for p in permutations(range(n))
        for i in range(n)
        for j in range(i + 1, n + 1)
    )
