SOURCE = "AtCoder ABC 059 D Alice and Brown (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 24

def law(x, y):
    return abs(x - y) > 1

def far(rng):
    return (a := rng.randint(5, 10**18)), a + rng.randint(-4, 4)
