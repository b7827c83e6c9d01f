SOURCE = "Luogu P1287 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 5

from math import comb

def law(n, m):
    return sum((-1) ** j * comb(m, j) * (m - j) ** n for j in range(m + 1))

def far(rng):
    return rng.randint(10, 60), rng.randint(1, 40)
