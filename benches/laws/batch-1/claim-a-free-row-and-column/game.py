"""Claim a cell whose row and column hold no claimed cell."""
from itertools import product

def moves(grid):
    for i, row in enumerate(grid):
        for j in range(len(row)):
            if "1" not in row and all(other[j] == "0" for other in grid):
                yield grid[:i] + (row[:j] + "1" + row[j + 1 :],) + grid[i + 1 :]

def positions(size):
    for height in range(1, size + 1):
        for width in range(1, size // height + 1):
            yield from product(["".join(row) for row in product("01", repeat=width)], repeat=height)
