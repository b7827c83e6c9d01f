SOURCE = "Codeforces 1091D (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 6

from math import factorial

def law(n):
    return n * factorial(n) - sum(factorial(n) // factorial(k) for k in range(1, n))

def far(rng):
    return rng.randint(12, 80)
