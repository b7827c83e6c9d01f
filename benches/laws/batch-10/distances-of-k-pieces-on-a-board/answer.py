SOURCE = "AtCoder ABC 127 E (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 3

from math import comb

def law(n, m, k):
    return comb(max(n * m - 2, 0), k - 1) * n * m * (n + m) * (n * m - 1) // 6

def far(rng):
    return rng.randint(5, 20), rng.randint(5, 20), rng.randint(1, 25)
