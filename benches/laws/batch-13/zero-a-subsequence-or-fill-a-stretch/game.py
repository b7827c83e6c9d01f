"""The first player sets any k bits to 0 and wins when all are. The second sets k bits in a row to 1."""
from itertools import combinations, product

def start(bits, k):
    return bits, k, 0

def moves(bits, k, turn):
    if turn == 0:
        for chosen in combinations(range(len(bits)), k):
            yield "".join("0" if i in chosen else bit for i, bit in enumerate(bits)), k, 1
    elif "1" in bits:
        for i in range(len(bits) - k + 1):
            yield bits[:i] + "1" * k + bits[i + k :], k, 0

def positions(size):
    for n in range(2, size + 1):
        for bits in product("01", repeat=n):
            for k in range(1, n):
                yield "".join(bits), k
