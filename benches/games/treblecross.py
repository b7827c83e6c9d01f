"""Treblecross, the octal game 0.007: take three stones and split what is left. Its values are not sparse."""

def moves(n):
    for k in range((n - 3) // 2 + 1):
        yield [k, n - 3 - k]
