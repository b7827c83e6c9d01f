SOURCE = "AtCoder ARC143 C Piles of Pebbles (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 6

def law(piles, x, y):
    rests = [p % (x + y) for p in piles]
    return any(r >= x for r in rests) and all(r >= x or r < y for r in rests)

def far(rng):
    x, y = rng.randint(1, 50), rng.randint(1, 50)
    return tuple(sorted(rng.randint(1, 10**9) for _ in range(rng.choice((1, 2, 5, 12))))), x, y
