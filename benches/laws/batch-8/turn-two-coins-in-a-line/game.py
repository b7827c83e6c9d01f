"""Turn over a head, and any one coin above it in its column or to its left in its row."""
from itertools import product

def turned(grid, i, j):
    return grid[:i] + (grid[i][:j] + "HT"[grid[i][j] == "H"] + grid[i][j + 1 :],) + grid[i + 1 :]

def moves(grid):
    for i, row in enumerate(grid):
        for j, coin in enumerate(row):
            if coin == "H":
                yield from (turned(turned(grid, i, j), a, j) for a in range(i))
                yield from (turned(turned(grid, i, j), i, b) for b in range(j))

def positions(size):
    for height in range(1, size + 1):
        for width in range(1, size // height + 1):
            yield from product(["".join(row) for row in product("HT", repeat=width)], repeat=height)
