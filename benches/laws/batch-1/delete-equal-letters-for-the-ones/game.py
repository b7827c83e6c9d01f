"""Delete a block of equal digits, and gain a point for each 1 in it."""
from itertools import product

PLAY = "scoring"

def moves(s):
    for i in range(len(s)):
        for j in range(i, len(s)):
            if s[j] != s[i]:
                break
            yield (j - i + 1) * int(s[i]), s[:i] + s[j + 1 :]

def positions(size):
    for n in range(1, size + 1):
        for digits in product("01", repeat=n):
            yield "".join(digits)
