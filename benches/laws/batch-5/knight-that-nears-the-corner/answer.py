SOURCE = "HackerRank A Chessboard Game, on a board with no far edge (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 24

def law(x, y):
    return x % 4 > 1 or y % 4 > 1

def far(rng):
    return rng.randint(0, 10**9), rng.randint(0, 10**9)
