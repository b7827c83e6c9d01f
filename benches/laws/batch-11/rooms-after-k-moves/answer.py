SOURCE = "AtCoder ABC 156 E (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 5

from math import comb

def law(n, k):
    return sum(comb(n + 2, i) * comb(n + 1, i) for i in range(k + 2))

def far(rng):
    return rng.randint(12, 60), rng.randint(1, 60)
