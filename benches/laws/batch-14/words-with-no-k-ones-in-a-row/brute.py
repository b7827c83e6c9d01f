"""Count the words of n bits with no k ones in a row."""
from itertools import product

def answer(n, k):
    return sum("1" * k not in "".join(bits) for bits in product("01", repeat=n))
