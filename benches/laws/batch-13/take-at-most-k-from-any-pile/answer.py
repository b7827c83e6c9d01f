SOURCE = "AtCoder ARC 168 B, with k given (citation not checked)"
KIND = "sorted"
TARGET = "sg"
SIZE = 4

def law(piles, k):
    value = 0
    for pile in piles:
        value ^= pile % (k + 1)
    return value

def far(rng):
    return tuple(sorted(rng.randint(1, 10**9) for _ in range(rng.randint(1, 30)))), rng.randint(1, 1000)
