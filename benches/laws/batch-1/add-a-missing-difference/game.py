"""Add to the set the difference of two of its numbers, if it is not there yet."""
from itertools import combinations

def moves(numbers):
    for d in {b - a for a, b in combinations(numbers, 2)}:
        if d not in numbers:
            yield tuple(sorted(numbers + (d,)))

def positions(size):
    for n in range(2, size + 1):
        yield from combinations(range(1, size + 1), n)
