"""A coin stands on a ring, between the last edge and the first. Lower one of those two, and cross it.
Some edge is 0."""
from itertools import product

def moves(edges):
    for x in range(edges[0]):
        yield edges[1:] + (x,)
    for x in range(edges[-1]):
        yield (x,) + edges[:-1]

def positions(size):
    for n in range(2, size + 1):
        for edges in product(range(4), repeat=n):
            if 0 in edges:
                yield edges
