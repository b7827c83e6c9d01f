"""Count the ways to put n different balls into m different boxes with none empty."""
from itertools import product

def answer(n, m):
    return sum(len(set(boxes)) == m for boxes in product(range(m), repeat=n))
