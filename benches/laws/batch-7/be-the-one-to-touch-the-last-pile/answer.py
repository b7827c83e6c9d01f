SOURCE = "AtCoder ARC 192 B (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 6

def law(piles):
    odd = sum(x % 2 for x in piles)
    return len(piles) == 1 if len(piles) < 3 else odd > 0 if len(piles) == 3 else odd % 2 == 1

def far(rng):
    return tuple(sorted(rng.randint(1, 10**9) for _ in range(rng.randint(1, rng.choice((5, 40))))))
