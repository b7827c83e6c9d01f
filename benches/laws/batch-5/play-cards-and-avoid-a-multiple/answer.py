SOURCE = "AtCoder ARC 185 A mod M Game 2 (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 5

def law(n, m):
    return not 1 <= n * (n + 1) % m <= n

def far(rng):
    return (n := rng.randint(1, 10**6)), rng.randint(n + 1, 3 * n)
