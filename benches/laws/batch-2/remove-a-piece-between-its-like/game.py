"""The first player removes an A between two As, and the second a B between two Bs."""
from itertools import product

def moves(s, turn):
    for i in range(1, len(s) - 1):
        if s[i - 1 : i + 2] == "AB"[turn] * 3:
            yield s[:i] + s[i + 1 :], 1 - turn

def positions(size):
    for n in range(1, size + 1):
        for letters in product("AB", repeat=n):
            yield "".join(letters), 0
