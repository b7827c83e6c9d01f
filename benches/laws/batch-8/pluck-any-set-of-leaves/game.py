"""Remove any non-empty set of leaves of a rooted tree. Whoever takes the root wins."""
from itertools import product

def start(parent):
    return parent, 2 ** len(parent) - 1

def moves(parent, alive):
    leaves = alive
    for v in range(1, len(parent)):
        if alive >> v & 1:
            leaves &= ~(1 << parent[v])
    taken = leaves
    while taken:
        yield parent, alive ^ taken
        taken = (taken - 1) & leaves

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(2, size + 1):
        yield from trees(n)
