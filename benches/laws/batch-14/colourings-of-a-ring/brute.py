"""Count the ways to colour a ring of n + 1 cells with k colours, so that neighbours differ."""
from itertools import product

def answer(n, k):
    return sum(all(ring[i] != ring[i - 1] for i in range(n + 1)) for ring in product(range(k), repeat=n + 1))
