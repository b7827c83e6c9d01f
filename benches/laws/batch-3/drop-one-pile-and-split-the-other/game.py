"""Throw one pile away, and split the other in two."""

def moves(a, b):
    for n in (a, b):
        for k in range(1, n):
            yield k, n - k

def positions(size):
    return ((a, b) for a in range(1, size + 1) for b in range(1, size + 1))
