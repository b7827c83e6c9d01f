"""Halving: an even pile is worth its half, and an odd one what its half is worth."""


def claim(n, sg, win):
    rest = n
    while rest % 2:
        rest //= 2
    return sg == rest // 2 and win == (n & (n + 1) != 0)
