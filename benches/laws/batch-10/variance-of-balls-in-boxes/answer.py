SOURCE = "HDU 5810 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 4

from fractions import Fraction

def law(n, m):
    return Fraction(n * (m - 1), m * m)

def far(rng):
    return rng.randint(1, 10**6), rng.randint(1, 10**6)
