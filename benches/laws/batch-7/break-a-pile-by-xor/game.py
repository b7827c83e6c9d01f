"""Replace a pile x by two smaller piles whose xor is x."""
from itertools import combinations_with_replacement

def moves(piles):
    for i, x in enumerate(piles):
        for k in range(1, x):
            if k ^ x < k:
                yield tuple(sorted(piles[:i] + piles[i + 1 :] + (k, k ^ x)))

def positions(size):
    for n in range(1, size + 1):
        yield from combinations_with_replacement(range(1, 4 * size), n)
