"""Count the pairs of lists of n different numbers up to m that differ at every place."""
from itertools import permutations

def answer(n, m):
    lists = list(permutations(range(m), n))
    return len(lists) * sum(all(x != i for i, x in enumerate(b)) for b in lists)
