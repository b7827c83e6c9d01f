"""Take stones from the next pile round the circle. Who meets an empty pile loses."""
from itertools import product

def moves(piles):
    for left in range(piles[0]):
        yield piles[1:] + (left,)

def positions(size):
    for n in range(1, size):
        yield from product(range(1, size - n + 2), repeat=n)
