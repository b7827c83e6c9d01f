"""Replace the list by the sums of its neighbours until one number is left."""
from itertools import product

def answer(xs):
    while len(xs) > 1:
        xs = tuple(a + b for a, b in zip(xs, xs[1:]))
    return xs[0]

def positions(size):
    for n in range(1, size + 1):
        yield from product(range(size), repeat=n)
