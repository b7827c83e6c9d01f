SOURCE = "Codeforces 1487D (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 60

from math import isqrt

def law(n):
    return (isqrt(2 * n - 1) - 1) // 2

def far(rng):
    k = rng.randint(100, 10**4)
    return 2 * k * (k + 1) + rng.choice((0, 1, 2, rng.randrange(4 * k)))
