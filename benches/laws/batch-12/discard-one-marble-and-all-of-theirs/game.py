"""Choose a colour that both have. Keep all but one of your marbles of it, and the other player loses theirs."""
from itertools import product

PLAY = "scoring"

def moves(mine, theirs):
    for i, count in enumerate(mine):
        yield count - 1, (theirs[:i] + theirs[i + 1 :], mine[:i] + mine[i + 1 :])

def positions(size):
    for n in range(1, size + 1):
        yield from product(list(product(range(1, 4), repeat=n)), repeat=2)
