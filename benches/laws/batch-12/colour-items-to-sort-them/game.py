"""Colour an item, pass, or rearrange the coloured items. The first player wants them rising, the second falling."""
from itertools import permutations

def start(p):
    n = len(p)
    return frozenset(i for i in range(n) if p[i] != i), frozenset(i for i in range(n) if p[i] != n - 1 - i), False

def moves(mine, theirs, over):
    if over:
        return
    if not mine:
        yield mine, theirs, True
    yield theirs, mine, False
    for i in mine | theirs:
        yield theirs - {i}, mine - {i}, False

def positions(size):
    for n in range(3, size + 1):
        yield from permutations(range(n))
