SOURCE = "LeetCode 2221, without the modulus (citation not checked)"
KIND = "sequence"
TARGET = "answer"
SIZE = 4

from math import comb

def law(xs):
    return sum(x * comb(len(xs) - 1, i) for i, x in enumerate(xs))

def far(rng):
    return tuple(rng.randint(1, 10**6) for _ in range(rng.randint(10, 40)))
