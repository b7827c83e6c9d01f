SOURCE = "Codeforces 1204E (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 5

from math import comb

def law(n, m):
    return sum(comb(n + m, max(n, m + k)) for k in range(1, n + 1))

def far(rng):
    return rng.randint(10, 60), rng.randint(10, 60)
