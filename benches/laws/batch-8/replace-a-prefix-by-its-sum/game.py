"""Replace the first two or more numbers by their sum, and score it."""
from itertools import product

PLAY = "scoring"

def moves(numbers):
    for k in range(2, len(numbers) + 1):
        yield sum(numbers[:k]), (sum(numbers[:k]),) + numbers[k:]

def positions(size):
    for n in range(2, size + 1):
        yield from product(range(-2, 3), repeat=n)
