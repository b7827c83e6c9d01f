"""Take from 1 to k stones from one pile."""
from itertools import combinations_with_replacement

def moves(piles, k):
    for i, pile in enumerate(piles):
        for left in range(max(0, pile - k), pile):
            yield tuple(sorted(piles[:i] + (left,) + piles[i + 1 :])), k

def positions(size):
    for n in range(1, size + 1):
        for piles in combinations_with_replacement(range(1, 2 * size), n):
            for k in range(1, size + 1):
                yield piles, k
