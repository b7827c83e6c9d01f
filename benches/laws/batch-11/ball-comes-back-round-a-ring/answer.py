SOURCE = "NOIP 2008, Luogu P1057 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 7

from math import comb

def law(n, m):
    return sum(comb(m, k) for k in range(m + 1) if (m - 2 * k) % (n + 2) == 0)

def far(rng):
    return rng.randint(1, 30), rng.randint(20, 60)
