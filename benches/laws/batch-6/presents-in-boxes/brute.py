"""Count the ways to fill m boxes with different kinds of present, so that each of n kinds is in some box."""

from itertools import product

def answer(n, m):
    return sum(all(any(box >> kind & 1 for box in boxes) for kind in range(n)) for boxes in product(range(2**n), repeat=m))
