SOURCE = "Codeforces 1542C (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 100

from math import lcm

def law(n):
    return n + sum(n // lcm(*range(1, k + 1)) for k in range(1, 45))

def far(rng):
    return rng.randint(10**4, 10**16)
