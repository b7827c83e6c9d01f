SOURCE = "Codeforces 1965A Everything Nim (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 10

def law(piles):
    missing = next(x for x in range(1, len(piles) + 2) if x not in piles)
    return (missing % 2 == 0) == (missing > max(piles))

def far(rng):
    piles = list(range(1, rng.randint(2, 40))) * rng.randint(1, 2)
    return tuple(sorted(piles + [rng.randint(1, 60) for _ in range(rng.choice((0, 0, 1, 5)))]))
