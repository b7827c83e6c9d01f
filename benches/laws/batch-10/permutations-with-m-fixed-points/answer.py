SOURCE = "SDOI 2016, Luogu P4071 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 6

from math import comb, factorial

def law(n, m):
    return comb(n, m) * sum((-1) ** k * factorial(n - m) // factorial(k) for k in range(n - m + 1))

def far(rng):
    return rng.randint(15, 60), rng.randint(1, 30)
