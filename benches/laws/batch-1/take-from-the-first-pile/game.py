"""Take stones from the first pile that has any."""
from itertools import product

def moves(piles):
    for left in range(piles[0] if piles else 0):
        yield ((left,) if left else ()) + piles[1:]

def positions(size):
    for n in range(1, size):
        yield from product(range(1, size - n + 2), repeat=n)
