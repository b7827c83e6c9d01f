"""The expected number of leaves of a binary tree with n vertices, all shapes alike."""
from fractions import Fraction

def leaves(n):
    if n <= 1:
        return [n]
    return [a + b for left in range(n) for a in leaves(left) for b in leaves(n - 1 - left)]

def answer(n):
    counts = leaves(n)
    return Fraction(sum(counts), len(counts))
