SOURCE = "Codeforces 1823E Removing Graph, one cycle (citation not checked)"
KIND = "integers"
TARGET = "sg"
SIZE = 10

def law(n, low, high):
    return n // low if n < low + high else 0

def far(rng):
    low = rng.randint(1, 10**4)
    high = low + rng.randint(1, 10**5)
    return rng.choice((low + high - 1, low + high, rng.randint(3, 2 * high))), low, high
