SOURCE = "SDOI 2009 E&D; Delete Nim (citation not checked)"
KIND = "integers"
TARGET = "sg"
SIZE = 40

def law(a, b):
    x = ((a - 1) | (b - 1)) + 1
    return (x & -x).bit_length() - 1

def far(rng):
    return rng.randint(1, 10**5) << rng.randrange(12), rng.randint(1, 10**9)
