"""Take up to k stones from each of any piles, and at least one in all."""
from itertools import combinations_with_replacement, product

def moves(piles, k):
    for after in product(*[range(max(0, pile - k), pile + 1) for pile in piles]):
        if after != piles:
            yield tuple(sorted(after)), k

def positions(size):
    for n in range(1, size // 2 + 2):
        for piles in combinations_with_replacement(range(1, 2 * size), n):
            for k in range(1, size):
                yield piles, k
