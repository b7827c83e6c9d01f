"""Move some stones from a cell to the next one on its right or below it."""
from itertools import product

def moves(grid):
    for i, row in enumerate(grid):
        for j, stones in enumerate(row):
            for a, b in ((i + 1, j), (i, j + 1)):
                for k in range(1, stones + 1 if a < len(grid) and b < len(row) else 0):
                    after = [list(line) for line in grid]
                    after[i][j] -= k
                    after[a][b] += k
                    yield tuple(tuple(line) for line in after)

def positions(size):
    for height in range(1, size + 1):
        for width in range(1, size // height + 1):
            values = range(2 + (size - height * width + 1) // 2)
            yield from product(list(product(values, repeat=width)), repeat=height)
