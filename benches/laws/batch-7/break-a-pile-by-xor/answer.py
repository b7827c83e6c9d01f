SOURCE = "HDU 4388, without its doubling (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 4

def law(piles):
    return sum(x.bit_count() - 1 for x in piles) % 2 == 1

def far(rng):
    return tuple(sorted(rng.randint(1, 10**9) for _ in range(rng.randint(1, 40))))
