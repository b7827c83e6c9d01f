from math import comb

SOURCE = "Codeforces 1312D (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 6

def law(n, m):
    return comb(m, n - 1) * (n - 2) * 2 ** (n - 3)

def far(rng):
    n = rng.randint(3, 60)
    return n, n + rng.randint(0, 60)
