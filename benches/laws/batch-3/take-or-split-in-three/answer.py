SOURCE = "HDU 5795 A Simple Nim (citation not checked)"
KIND = "integer"
TARGET = "sg"
SIZE = 40

def law(n):
    return n and n + {7: 1, 0: -1}.get(n % 8, 0)

def far(rng):
    return rng.randint(1000, 10**9)
