"""Each square holds some coins. Move one coin to any square on its left."""

from itertools import product

def moves(coins):
    for i, count in enumerate(coins):
        for j in range(i if count else 0):
            after = list(coins)
            after[i] -= 1
            after[j] += 1
            yield tuple(after)

def positions(size):
    for length in range(1, size + 1):
        yield from product(range(size - length + 2), repeat=length)
