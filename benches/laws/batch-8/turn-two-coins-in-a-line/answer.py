SOURCE = "Acrostic Twins; Winning Ways, chapter 14 (citation not checked)"
KIND = "grid"
TARGET = "sg"
SIZE = 10

def law(grid):
    value = 0
    for i, row in enumerate(grid):
        for j, coin in enumerate(row):
            value ^= (i ^ j) * (coin == "H")
    return value

def far(rng):
    height, width = rng.randint(4, 20), rng.randint(4, 20)
    return tuple("".join(rng.choice("HT") for _ in range(width)) for _ in range(height))
