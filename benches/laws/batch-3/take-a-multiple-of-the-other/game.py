"""Subtract a multiple of the smaller number from the larger. Whoever makes a 0 wins."""

def moves(a, b):
    if a and b:
        for left in range(a - b, -1, -b):
            yield left, b
        for left in range(b - a, -1, -a):
            yield a, left

def positions(size):
    return ((a, b) for a in range(1, size + 1) for b in range(1, size + 1))
