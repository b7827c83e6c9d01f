SOURCE = "Moore's Nim, 1910 (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 8

K = 2
OTHER = {"K": 3}

def law(piles):
    return any(sum(p >> bit & 1 for p in piles) % (K + 1) for bit in range(40))

def far(rng):
    piles = [0] * rng.randint(K + 1, 20)
    for bit in range(rng.randint(4, 30)):
        for i in rng.sample(range(len(piles)), K + 1):
            piles[i] += 1 << bit
    piles[0] += rng.choice((0, 0, 1, 64))
    return tuple(sorted(p for p in piles if p))
