SOURCE = "HDU 5894 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 8

from math import comb

def law(n, m, k):
    return n * comb(max(n - (m + 1) * k - 1, 0), m) // (m + 1)

def far(rng):
    return rng.randint(30, 300), rng.randint(1, 12), rng.randint(1, 12)
