"""Dawson's chess: put a king on a row of n squares, never next to another king. Whoever cannot
move loses."""


def moves(n):
    if n in (1, 2):
        yield []
    if n > 2:
        yield n - 2
    for left in range((n - 3) // 2 + 1):
        yield [left, n - 3 - left]
