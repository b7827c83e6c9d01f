"""Lasker's Nim: take from a heap, or split it."""

def moves(n):
    yield from range(n)
    for part in range(1, n // 2 + 1):
        yield [part, n - part]
