SOURCE = "Codeforces 1284C (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 6

from math import factorial

def law(n):
    return sum((n - k + 1) * factorial(k) * factorial(n - k + 1) for k in range(1, n + 1))

def far(rng):
    return rng.randint(12, 80)
