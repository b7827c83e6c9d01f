SOURCE = "Staircase Nim on a board; CodeChef and HDU 3389 are alike (citation not checked)"
KIND = "grid"
TARGET = "sg"
SIZE = 4

def law(grid):
    value = 0
    for i, row in enumerate(grid):
        for j, stones in enumerate(row):
            value ^= stones * ((len(grid) + len(row) - i - j) % 2)
    return value

def far(rng):
    height, width = rng.randint(2, 12), rng.randint(2, 12)
    return tuple(tuple(rng.randrange(1000) for _ in range(width)) for _ in range(height))
