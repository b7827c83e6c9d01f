"""Over all orders of n ones and m minus ones, add up the largest prefix sum, which is at least 0."""
from itertools import combinations

def answer(n, m):
    return sum(max(0, max(2 * i + 1 - at for i, at in enumerate(ones))) for ones in combinations(range(n + m), n))
