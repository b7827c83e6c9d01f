"""Turn over any stretch of neighbouring coins whose last one shows heads."""

from itertools import product

def moves(row):
    for j, coin in enumerate(row):
        for i in range(j + 1 if coin == "H" else 0):
            yield row[:i] + "".join("T" if c == "H" else "H" for c in row[i : j + 1]) + row[j + 1 :]

def positions(size):
    for length in range(1, size + 1):
        for coins in product("HT", repeat=length):
            yield "".join(coins)
