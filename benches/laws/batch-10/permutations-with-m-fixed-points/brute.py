"""Count the permutations of n with exactly m fixed points."""
from itertools import permutations

def answer(n, m):
    return sum(sum(x == i for i, x in enumerate(p)) == m for p in permutations(range(n)))
