"""Move cards from box a to a lower box b, where a + b is an odd multiple of 3. Boxes count from 1."""
from itertools import product

def moves(boxes):
    for a in range(len(boxes)):
        for b in range(a):
            for k in range(1, boxes[a] + 1 if (a + b + 2) % 6 == 3 else 0):
                yield boxes[:b] + (boxes[b] + k,) + boxes[b + 1 : a] + (boxes[a] - k,) + boxes[a + 1 :]

def positions(size):
    for n in range(1, 2 * size + 1):
        for boxes in product(range(1 + max(1, size - n + 1)), repeat=n):
            yield boxes
