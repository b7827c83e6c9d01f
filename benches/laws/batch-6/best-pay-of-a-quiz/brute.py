"""Of n opponents, any number from 1 to all may drop out in a round, which pays their share of those left. The
largest total pay."""

from fractions import Fraction
from functools import cache

def answer(n):
    @cache
    def best(left):
        return max((Fraction(out, left) + best(left - out) for out in range(1, left + 1)), default=0)

    return best(n)
