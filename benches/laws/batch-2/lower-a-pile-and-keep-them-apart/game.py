"""Take one stone. Who leaves two piles of one size, or cannot move, loses."""
from itertools import combinations_with_replacement

def moves(piles):
    for i in range(len(piles)):
        after = list(piles)
        after[i] -= 1
        if after[i] >= 0 and len(set(after)) == len(after):
            yield tuple(sorted(after))

def positions(size):
    for n in range(1, size + 1):
        yield from combinations_with_replacement(range(size), n)
