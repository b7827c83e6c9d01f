"""Each player in turn removes an end of their own permutation. The first wins if the last items differ."""
from itertools import permutations

def moves(mine, theirs):
    if len(mine) > 1:
        yield theirs, mine[1:]
        yield theirs, mine[:-1]

def ending(mine, theirs):
    return 1 if mine != theirs else -1

def positions(size):
    for n in range(1, size + 1):
        for mine in permutations(range(1, n + 1)):
            for theirs in permutations(range(1, n + 1)):
                yield mine, theirs
