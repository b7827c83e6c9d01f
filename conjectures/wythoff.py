"""Wythoff: the mover loses when the smaller pile is floor(phi * the difference)."""

from math import isqrt


def claim(a, b, win):
    gap = abs(a - b)
    return win == (min(a, b) != (gap + isqrt(5 * gap * gap)) // 2)
