SOURCE = "AtCoder ABC 172 E (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 4

from math import comb, perm

def law(n, m):
    return n <= m and perm(m, n) * sum((-1) ** k * comb(n, k) * perm(m - k, n - k) for k in range(n + 1))

def far(rng):
    return (n := rng.randint(5, 30)), n + rng.randint(0, 30)
