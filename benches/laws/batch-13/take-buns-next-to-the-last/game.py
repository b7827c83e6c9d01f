"""Take a bun next to the one just taken, or any if there is none, and score it."""
from itertools import product

PLAY = "scoring"

def start(buns):
    return buns, 2 ** len(buns) - 1, 0

def moves(buns, left, near):
    for i, bun in enumerate(buns):
        if (near or left) >> i & 1:
            yield bun, (buns, left ^ 1 << i, left & (5 << i >> 1))

def positions(size):
    for n in range(2, size + 1, 2):
        yield from product(range(1, 2 + size // 2), repeat=n)
