"""Take one coin, or half of them if their number is even."""

PLAY = "scoring"

def moves(n):
    if n:
        yield 1, n - 1
        if n % 2 == 0:
            yield n // 2, n // 2
