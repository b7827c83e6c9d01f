SOURCE = "Odd entries in the triangle of Pascal; Stolarsky 1977 (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 40

def law(n):
    top = n.bit_length() - 1
    return n and 3**top + 2 * law(n - 2**top)

def far(rng):
    return rng.randint(10**4, 10**18)
