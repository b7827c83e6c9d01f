"""Erase digits in turn until k are left, each player as often. The first player wins if they begin with 8."""
from itertools import product

def moves(digits, k):
    if len(digits) > k:
        for i in range(len(digits)):
            yield digits[:i] + digits[i + 1 :], k

def ending(digits, k):
    return 1 if digits[0] == "8" else -1

def positions(size):
    for n in range(3, size + 1):
        for digits in product("08", repeat=n):
            for k in range(n - 2, 0, -2):
                yield "".join(digits), k
