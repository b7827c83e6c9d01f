"""The first player takes x stones from each of some piles, and the second y."""
from itertools import combinations_with_replacement, product

def moves(piles, x, y):
    for after in product(*[(p, p - x) if p >= x else (p,) for p in piles]):
        if after != piles:
            yield tuple(sorted(after)), y, x

def positions(size):
    for x, y in product(range(1, size // 2 + 1), repeat=2):
        for n in range(1, size // 3 + 2):
            for piles in combinations_with_replacement(range(1, size + 1), n):
                yield piles, x, y
