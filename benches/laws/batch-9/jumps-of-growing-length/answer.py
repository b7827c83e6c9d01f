SOURCE = "Codeforces 1455B (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 60

from math import isqrt

def law(x):
    k = (isqrt(8 * x - 7) + 1) // 2
    return k + (k * (k + 1) // 2 == x + 1)

def far(rng):
    k = rng.randint(100, 10**6)
    return k * (k + 1) // 2 - rng.choice((0, 1, 2, rng.randrange(k)))
