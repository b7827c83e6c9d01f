"""Subtraction game: take from the heap a number of beans that is listed in TAKE. Whoever cannot
move loses."""

TAKE = (1, 3, 4)
PLAY = "normal"


def moves(n):
    for k in TAKE:
        if k <= n:
            yield n - k
