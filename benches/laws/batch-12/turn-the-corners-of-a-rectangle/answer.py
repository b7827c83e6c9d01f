SOURCE = "Turning Corners; Winning Ways, chapter 14 (citation not checked)"
KIND = "integers"
TARGET = "sg"
SIZE = 12

from functools import cache

@cache
def law(x, y):
    if min(x, y) < 2:
        return x * y
    half = 1 << ((max(x, y).bit_length() - 1).bit_length() - 1)
    (a, b), (c, d) = divmod(x, 1 << half), divmod(y, 1 << half)
    return (law(a ^ b, c ^ d) ^ law(b, d)) << half ^ law(b, d) ^ law(law(a, c), 1 << (half - 1))

def far(rng):
    return rng.randint(0, 10**4), rng.randint(0, 10**4)
