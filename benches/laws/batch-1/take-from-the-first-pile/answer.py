SOURCE = "Codeforces 1382B Sequential Nim (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 8

def law(piles):
    ones = next((i for i, p in enumerate(piles) if p > 1), len(piles))
    return ones % 2 == (ones == len(piles))

def far(rng):
    return (1,) * rng.randint(1, 40) + tuple(rng.choice((1, 2, 10**9)) for _ in range(rng.choice((0, 1, 30))))
