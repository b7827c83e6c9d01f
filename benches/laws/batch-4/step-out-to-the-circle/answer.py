SOURCE = "Codeforces 1451D Circle Game (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 30

from math import isqrt

def law(d, k):
    z = isqrt(d * d // (2 * k * k))
    return (z * z + (z + 1) ** 2) * k * k <= d * d

def far(rng):
    d = rng.randint(1000, 10**5)
    return d, rng.randint(1, rng.choice((10, d)))
