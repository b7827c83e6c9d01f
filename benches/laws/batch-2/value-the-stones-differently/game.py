"""Take stones in turn. Each is worth a[i] to the first player and b[i] to the second."""
from itertools import product

PLAY = "scoring"

def moves(a, b):
    for i in range(len(a)):
        yield a[i], (b[:i] + b[i + 1 :], a[:i] + a[i + 1 :])

def positions(size):
    for n in range(1, size):
        lists = list(product(range(1, size - n + 2), repeat=n))
        yield from product(lists, lists)
