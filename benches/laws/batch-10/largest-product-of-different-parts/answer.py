SOURCE = "HDU 5976 (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 25

from math import factorial

def law(n):
    k = 1
    while (k + 1) * (k + 2) // 2 - 1 <= n:
        k += 1
    rest = n + 1 - k * (k + 1) // 2
    return n if n < 5 else factorial(k + 2) // (2 * (k + 1)) if rest == k else factorial(k + 1) // (k + 1 - rest)

def far(rng):
    return rng.randint(200, 5000)
