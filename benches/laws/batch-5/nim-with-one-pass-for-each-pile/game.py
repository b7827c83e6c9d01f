"""Nim, where each pile that is not empty also allows one move that takes nothing."""

from itertools import combinations_with_replacement

def start(piles):
    return tuple((pile, 1) for pile in piles)

def moves(piles):
    for i, (pile, may_pass) in enumerate(piles):
        others = piles[:i] + piles[i + 1 :]
        if pile and may_pass:
            yield tuple(sorted(others + ((pile, 0),)))
        for left in range(pile):
            yield tuple(sorted(others + ((left, may_pass),)))

def positions(size):
    for count in range(1, size // 2 + 1):
        yield from combinations_with_replacement(range(1, size + 1), count)
