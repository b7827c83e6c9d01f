SOURCE = "Codeforces 1747C Swap Game (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 7

def law(a):
    return a[0] > min(a)

def far(rng):
    low = rng.randint(1, 10**6)
    return tuple(low + rng.randrange(4) for _ in range(rng.randint(2, 40)))
