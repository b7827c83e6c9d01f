"""Coins lie in a ring. Remove one that faces up, and flip the two beside it."""

from itertools import product

def moves(ring):
    for i, coin in enumerate(ring):
        if coin == "U":
            rest = list(ring[i + 1 :] + ring[:i])
            for end in (0, -1) if rest else ():
                rest[end] = "D" if rest[end] == "U" else "U"
            yield "".join(rest)

def positions(size):
    for length in range(1, size + 1):
        for coins in product("UD", repeat=length):
            yield "".join(coins)
