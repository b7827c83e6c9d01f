"""Each row has a left and a right counter. Move one of them towards the other, without meeting it."""
from itertools import combinations, product

def moves(left, right):
    for i, (a, b) in enumerate(zip(left, right)):
        for place in range(a + 1, b):
            yield left[:i] + (place,) + left[i + 1 :], right
            yield left, right[:i] + (place,) + right[i + 1 :]

def positions(size):
    for n in range(1, size):
        for rows in product(list(combinations(range(size + 2 - n), 2)), repeat=n):
            yield tuple(a for a, _ in rows), tuple(b for _, b in rows)
