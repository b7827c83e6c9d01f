"""Take one stone from a pile. Whoever touches the last untouched pile wins."""
from itertools import combinations_with_replacement

def start(piles):
    return piles, 0

def moves(untouched, spare):
    for i, pile in enumerate(untouched):
        yield untouched[:i] + untouched[i + 1 :], spare + pile - 1
    if untouched and spare:
        yield untouched, spare - 1

def positions(size):
    for n in range(1, size + 1):
        yield from combinations_with_replacement(range(1, size + 1), n)
