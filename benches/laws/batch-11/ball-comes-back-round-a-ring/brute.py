"""Count the ways to pass a ball m times to a neighbour in a ring of n + 2, so that it ends where it began."""
from itertools import product

def answer(n, m):
    return sum(sum(steps) % (n + 2) == 0 for steps in product((1, -1), repeat=m))
