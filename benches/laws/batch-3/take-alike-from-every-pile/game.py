"""Take the same number of stones from every pile that has any."""
from itertools import combinations_with_replacement

def moves(piles):
    for k in range(1, piles[0] + 1 if piles else 0):
        yield tuple(p - k for p in piles if p > k)

def positions(size):
    for n in range(1, size):
        yield from combinations_with_replacement(range(1, size - n + 2), n)
