"""Add up the greatest common divisors of all pairs of numbers up to n."""
from math import gcd

def answer(n):
    return sum(gcd(a, b) for a in range(1, n + 1) for b in range(1, n + 1))
