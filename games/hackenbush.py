"""Hackenbush stalks: a stalk of edges stands on the ground. Left cuts an edge L and Right an edge R,
and all above the cut falls. Whoever cannot move loses."""

from itertools import product

COLOURS = "LR"  # either player may cut an edge of any other colour

def left_moves(stalk):
    return [stalk[:i] for i, edge in enumerate(stalk) if edge != "R"]

def right_moves(stalk):
    return [stalk[:i] for i, edge in enumerate(stalk) if edge != "L"]

def positions(size):
    for n in range(1, size + 1):
        for edges in product(COLOURS, repeat=n):
            yield "".join(edges)
