"""Only the fuller box matters, and the mover loses when it holds 2^i - 1 balls."""


def claim(a, b, win):
    n = max(a, b)
    return win == (n & (n + 1) != 0)
