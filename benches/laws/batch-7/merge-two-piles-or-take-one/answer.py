SOURCE = "HDU 4111 (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 6

def law(piles):
    ones, rest = piles.count(1), [x for x in piles if x > 1]
    steps = sum(rest) + len(rest) - 1
    return ones % 3 != 0 if steps <= 2 else ones % 2 == 1 or steps % 2 == 1

def far(rng):
    rest = rng.choice(([], [2], [rng.randint(2, 1000) for _ in range(rng.randint(1, 20))]))
    return tuple(sorted([1] * rng.randint(not rest, 40) + rest))
