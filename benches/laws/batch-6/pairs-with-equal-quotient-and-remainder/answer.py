from math import isqrt

SOURCE = "Codeforces 1485C, with one bound (citation not checked)"
KIND = "number-theory"
TARGET = "answer"
SIZE = 100

def law(x):
    return sum(max(0, x // k - 1 - k) for k in range(1, isqrt(x) + 1))

def far(rng):
    return rng.randint(500, 5000)
