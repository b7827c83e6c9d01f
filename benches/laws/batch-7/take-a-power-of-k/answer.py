SOURCE = "HDU 4203 (citation not checked)"
KIND = "integers"
TARGET = "sg"
SIZE = 30

def law(n, k):
    return n % 2 if k % 2 else 2 if n % (k + 1) == k else n % (k + 1) % 2

def far(rng):
    return rng.randint(0, 10**9), rng.randint(2, rng.choice((10, 100)))
