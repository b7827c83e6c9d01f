"""From 1, replace x by 2x or 2x + 1. Whoever passes n loses."""

def start(n):
    return 1, n

def moves(x, n):
    return [(y, n) for y in (2 * x, 2 * x + 1) if y <= n]

def positions(size):
    return range(1, size + 1)
