SOURCE = "AtCoder AGC 026 F, for an even number (citation not checked)"
KIND = "sequence"
TARGET = "score"
SIZE = 6

def law(buns):
    return abs(sum(buns[::2]) - sum(buns[1::2]))

def far(rng):
    return tuple(rng.randint(1, 1000) for _ in range(2 * rng.randint(5, 30)))
