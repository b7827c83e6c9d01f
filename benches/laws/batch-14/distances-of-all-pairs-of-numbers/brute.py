"""Add up the distances of all pairs of numbers."""
from itertools import combinations, product

def answer(xs):
    return sum(abs(a - b) for a, b in combinations(xs, 2))

def positions(size):
    for n in range(1, size + 1):
        yield from product(range(size), repeat=n)
