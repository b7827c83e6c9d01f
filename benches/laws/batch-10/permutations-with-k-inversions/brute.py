"""Count the permutations of n with exactly k inversions."""
from itertools import combinations, permutations

def answer(n, k):
    return sum(sum(a > b for a, b in combinations(p, 2)) == k for p in permutations(range(n)))
