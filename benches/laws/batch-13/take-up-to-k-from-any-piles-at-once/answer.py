SOURCE = "CADDi 2018 D, taking up to k of each (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 4

def law(piles, k):
    return any(pile % (k + 1) for pile in piles)

def far(rng):
    k = rng.randint(1, 1000)
    return tuple(sorted((k + 1) * rng.randint(1, 10**6) + (rng.random() < 0.05) for _ in range(rng.randint(5, 20)))), k
