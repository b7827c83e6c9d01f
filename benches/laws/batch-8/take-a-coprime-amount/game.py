"""Take a number of stones that is coprime to the pile."""
from math import gcd

def moves(n):
    return [n - k for k in range(1, n + 1) if gcd(n, k) == 1]
