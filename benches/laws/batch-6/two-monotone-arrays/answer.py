from math import comb

SOURCE = "Codeforces 1288C (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 5

def law(n, m):
    return comb(n + 2 * m - 1, 2 * m)

def far(rng):
    return rng.randint(1, 200), rng.randint(1, 40)
