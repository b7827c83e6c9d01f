"""A chip on the last item moves left to a smaller one. Whoever cannot move wins."""
from itertools import permutations

PLAY = "misere"

def moves(p):
    return [p[: i + 1] for i in range(len(p)) if p[i] < p[-1]]

def positions(size):
    for n in range(1, size + 1):
        yield from permutations(range(n))
