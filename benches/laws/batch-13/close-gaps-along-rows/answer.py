SOURCE = "The game of Northcott, moving forwards only (citation not checked)"
KIND = "sequence"
TARGET = "sg"
SIZE = 5

def law(left, right):
    value = 0
    for a, b in zip(left, right):
        value ^= b - a - 1
    return value

def far(rng):
    left = tuple(rng.randrange(10**6) for _ in range(rng.randint(5, 30)))
    return left, tuple(a + rng.randint(1, 10**6) for a in left)
