SOURCE = "Codeforces 768E Game of Stones, one pile (citation not checked)"
KIND = "integer"
TARGET = "sg"
SIZE = 25

from math import isqrt

def law(n):
    return (isqrt(8 * n + 1) - 1) // 2

def far(rng):
    k = rng.randint(20, 10**6)
    return k * (k + 1) // 2 - rng.randrange(3)
