SOURCE = "Codeforces 1245F, from 0 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 16

from functools import cache

@cache
def law(n, m):
    if min(n, m) <= 1:
        return n * m
    return law((n + 1) // 2, (m + 1) // 2) + law(n // 2, (m + 1) // 2) + law((n + 1) // 2, m // 2)

def far(rng):
    return rng.randint(1, 10**9), rng.randint(1, 10**9)
