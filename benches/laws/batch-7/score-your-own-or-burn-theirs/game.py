"""Add a number of your list to your score, or remove one from the other player's list."""
from itertools import combinations_with_replacement

PLAY = "scoring"

def moves(mine, theirs):
    for i, x in enumerate(mine):
        yield x, (theirs, mine[:i] + mine[i + 1 :])
    for i in range(len(theirs)):
        yield 0, (theirs[:i] + theirs[i + 1 :], mine)

def positions(size):
    for n in range(1, size + 1):
        for mine in combinations_with_replacement(range(1, size + 2), n):
            for theirs in combinations_with_replacement(range(1, size + 2), n):
                yield mine, theirs
