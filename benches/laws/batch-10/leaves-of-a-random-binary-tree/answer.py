SOURCE = "TJOI 2015, Luogu P3978 (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 8

from fractions import Fraction

def law(n):
    return Fraction(n * (n + 1), 2 * (2 * n - 1))

def far(rng):
    return rng.randint(20, 10**9)
