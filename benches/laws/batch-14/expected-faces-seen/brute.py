"""The expected number of different faces in n throws of a die with m faces."""
from fractions import Fraction
from itertools import product

def answer(n, m):
    return Fraction(sum(len(set(throws)) for throws in product(range(m), repeat=n)), m**n)
