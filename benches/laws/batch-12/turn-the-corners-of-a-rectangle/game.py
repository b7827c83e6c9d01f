"""A head at (x, y) is turned over with the other three corners of a rectangle towards the origin."""

def moves(x, y):
    return [[(a, y), (x, b), (a, b)] for a in range(x) for b in range(y)]
