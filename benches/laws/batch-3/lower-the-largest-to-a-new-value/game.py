"""Replace the largest number of the set by a smaller one that is not in it."""
from itertools import combinations

def moves(numbers):
    for x in range(numbers[-1]):
        if x not in numbers:
            yield tuple(sorted(numbers[:-1] + (x,)))

def positions(size):
    for n in range(2, size + 1):
        yield from combinations(range(size), n)
