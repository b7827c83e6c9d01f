"""Throw n balls into m boxes. Give the expected variance of the counts."""
from fractions import Fraction
from itertools import product

def answer(n, m):
    total = sum((m * throws.count(box) - n) ** 2 for throws in product(range(m), repeat=n) for box in range(m))
    return Fraction(total, m ** (n + 3))
