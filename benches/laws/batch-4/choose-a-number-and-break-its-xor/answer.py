SOURCE = "Codeforces 1934D2 XOR Break (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 32

def law(a, b):
    return a.bit_count() % 2 == 0 or b.bit_count() % 2 == 0

def far(rng):
    return rng.randint(1, 10**18), rng.randint(1, 10**18)
