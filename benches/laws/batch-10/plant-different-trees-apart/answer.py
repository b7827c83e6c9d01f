SOURCE = "Luogu P5520 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 6

from math import perm

def law(n, m):
    return perm(max(n - m + 1, 0), m)

def far(rng):
    return rng.randint(15, 90), rng.randint(1, 40)
