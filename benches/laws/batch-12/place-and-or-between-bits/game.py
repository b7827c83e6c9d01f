"""Write "and" or "or" in a gap between bits. The first player wins if the whole is true."""
from itertools import product

def start(bits):
    return bits, "." * (len(bits) - 1)

def moves(bits, gaps):
    for i, gap in enumerate(gaps):
        if gap == ".":
            for operator in "&|":
                yield bits, gaps[:i] + operator + gaps[i + 1 :]

def ending(bits, gaps):
    found, term = False, bits[0] == "1"
    for gap, bit in zip(gaps, bits[1:]):
        found, term = found or (gap == "|" and term), bit == "1" and (term or gap == "|")
    return 1 if (found or term) == (len(gaps) % 2 == 0) else -1

def positions(size):
    for n in range(2, size + 1):
        for bits in product("01", repeat=n):
            yield "".join(bits)
