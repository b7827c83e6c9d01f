SOURCE = "Codeforces 1365A Matrix Game (citation not checked)"
KIND = "grid"
TARGET = "win"
SIZE = 9

def law(grid):
    return min(sum("1" not in row for row in grid), sum("1" not in column for column in zip(*grid))) % 2 == 1

def far(rng):
    height, width, density = rng.randint(4, 30), rng.randint(4, 30), rng.choice((0, 0.01, 0.05))
    return tuple("".join("01"[rng.random() < density] for _ in range(width)) for _ in range(height))
