"""Nim on three piles, which are one tuple."""

from itertools import product

def moves(piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield piles[:i] + (left,) + piles[i + 1 :]

def positions(size):
    return product(range(size + 1), repeat=3)
