SOURCE = "AtCoder ARC072 D Alice&Brown (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 40

def law(x, y):
    return abs(x - y) > 1

def far(rng):
    x = rng.randint(100, 10**18)
    return x, x + rng.choice((-2, -1, 0, 1, 2, 10**6))
