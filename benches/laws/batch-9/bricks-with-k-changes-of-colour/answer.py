SOURCE = "Codeforces 1081C (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 5

from math import comb

def law(n, m, k):
    return comb(n - 1, k) * m * (m - 1) ** k

def far(rng):
    return rng.randint(10, 60), rng.randint(1, 60), rng.randint(1, 40)
