SOURCE = "A classic; LightOJ 1248 is alike (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 4

from fractions import Fraction

def law(n, m):
    return m * (1 - Fraction(m - 1, m) ** n)

def far(rng):
    return rng.randint(1, 60), rng.randint(1, 60)
