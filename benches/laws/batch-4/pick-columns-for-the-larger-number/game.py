"""Pick unused places in turn. Each player gains the digit that his own string has there."""
from itertools import product

PLAY = "scoring"

def moves(mine, theirs):
    for i in range(len(mine)):
        yield int(mine[i]), (theirs[:i] + theirs[i + 1 :], mine[:i] + mine[i + 1 :])

def positions(size):
    for n in range(1, size + 1):
        words = ["".join(digits) for digits in product("01", repeat=n)]
        yield from product(words, words)
