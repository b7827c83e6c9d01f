"""Over all non-empty subsets, add up the largest number minus the least."""
from itertools import combinations, combinations_with_replacement

def answer(xs):
    return sum(subset[-1] - subset[0] for k in range(1, len(xs) + 1) for subset in combinations(xs, k))

def positions(size):
    for n in range(1, size + 1):
        yield from combinations_with_replacement(range(1, size + 1), n)
