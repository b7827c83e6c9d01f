SOURCE = "Codeforces 1695B Circle Game (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 7

def law(piles):
    return len(piles) % 2 == 1 or piles.index(min(piles)) % 2 == 1

def far(rng):
    top = rng.choice((5, 100, 10**9))
    return tuple(rng.randint(1, top) for _ in range(rng.randint(8, 50)))
