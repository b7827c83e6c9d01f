SOURCE = "LeetCode 887, by the number of throws (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 6

from math import comb

def law(e, t):
    return sum(comb(t, i) for i in range(1, e + 1))

def far(rng):
    return rng.randint(1, 60), rng.randint(30, 100)
