SOURCE = "AtCoder ABC297 G Constrained Nim 2 (citation not checked)"
KIND = "integers"
TARGET = "sg"
SIZE = 16

def law(n, low, high):
    return n % (low + high) // low

def far(rng):
    low = rng.randint(1, 10**4)
    return rng.randrange(10**9), low, low + rng.randrange(10**5)
