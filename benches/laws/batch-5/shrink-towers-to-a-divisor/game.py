"""Lower one tower to a proper divisor of its height."""

from itertools import combinations_with_replacement

def moves(towers):
    for i, h in enumerate(towers):
        for d in range(1, h):
            if h % d == 0:
                yield tuple(sorted(towers[:i] + (d,) + towers[i + 1 :]))

def positions(size):
    for count in range(1, size // 2 + 1):
        yield from combinations_with_replacement(range(1, 3 * size + 1), count)
