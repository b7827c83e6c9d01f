"""Take any number from the board and score it. Both want the larger total."""

from itertools import product

PLAY = "scoring"

def moves(numbers):
    for i, x in enumerate(numbers):
        yield x, numbers[:i] + numbers[i + 1 :]

def positions(size):
    for count in range(1, size // 2 + 2):
        yield from product(range(size + 1), repeat=count)
