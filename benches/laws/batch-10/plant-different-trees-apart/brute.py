"""Count the ways to plant m different trees in n places with no two side by side."""
from itertools import permutations

def answer(n, m):
    return sum(all(x + 1 not in places for x in places) for places in permutations(range(n), m))
