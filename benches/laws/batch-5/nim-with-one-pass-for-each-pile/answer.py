SOURCE = "HackerRank Zero-Move Nim (citation not checked)"
KIND = "list"
TARGET = "win"
SIZE = 6

def law(piles):
    total = 0
    for pile in piles:
        total ^= pile + 1 if pile % 2 else pile - 1
    return total != 0

def far(rng):
    return tuple(sorted(rng.randint(1, 9) + rng.choice((0, 10**6)) for _ in range(rng.randint(1, 6))))
