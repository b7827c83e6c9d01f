SOURCE = "Codeforces 1117D (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 12

from math import comb

def law(n, m):
    return sum(comb(n - m * k, k) for k in range(n // (m + 1) + 1))

def far(rng):
    return rng.randint(40, 200), rng.randint(1, 40)
