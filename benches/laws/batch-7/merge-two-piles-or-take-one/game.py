"""Take one stone from a pile, or merge two piles."""
from itertools import combinations, combinations_with_replacement

def moves(piles):
    for i, pile in enumerate(piles):
        yield tuple(sorted(x for x in piles[:i] + (pile - 1,) + piles[i + 1 :] if x))
    for i, j in combinations(range(len(piles)), 2):
        yield tuple(sorted(piles[:i] + piles[i + 1 : j] + piles[j + 1 :] + (piles[i] + piles[j],)))

def positions(size):
    for n in range(1, size + 1):
        yield from combinations_with_replacement(range(1, size + 1), n)
