"""Add up the sums of all stretches of a list."""
from itertools import product

def answer(xs):
    return sum(sum(xs[i:j]) for i in range(len(xs)) for j in range(i + 1, len(xs) + 1))

def positions(size):
    for n in range(1, size + 1):
        yield from product(range(4), repeat=n)
