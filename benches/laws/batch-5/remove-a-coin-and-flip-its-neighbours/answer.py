SOURCE = "Codeforces 1972B Coin Games (citation not checked)"
KIND = "string"
TARGET = "win"
SIZE = 8

def law(ring):
    return ring.count("U") % 2 == 1

def far(rng):
    return "".join(rng.choice("UD") for _ in range(rng.randint(1, 80)))
