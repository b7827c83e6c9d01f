SOURCE = "POJ 2348 Euclid's Game (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 40

def law(a, b):
    return a == b or abs(a * a - b * b) > a * b

def far(rng):
    a = rng.randint(100, 10**9)
    return rng.choice(((a, a), (a, int(a * 1.618033988749895) + rng.randint(-1, 2)), (rng.randint(1, 2 * a), a)))
