"""Take a number from either end. It must exceed the one taken before."""
from itertools import product

def moves(row, last):
    if row and row[0] > last:
        yield row[1:], row[0]
    if row and row[-1] > last:
        yield row[:-1], row[-1]

def positions(size):
    for n in range(1, size + 1):
        for row in product(range(1, size // 2 + 3), repeat=n):
            yield row, 0
