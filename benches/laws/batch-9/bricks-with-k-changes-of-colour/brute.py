"""Count the rows of n bricks in m colours in which k bricks differ from the one before."""
from itertools import product

def answer(n, m, k):
    return sum(sum(a != b for a, b in zip(row, row[1:])) == k for row in product(range(m), repeat=n))
