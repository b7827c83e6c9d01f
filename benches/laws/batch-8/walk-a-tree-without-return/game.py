"""Move a token from vertex x of a tree to a neighbour that it has not visited."""
from itertools import product

def start(parent, x):
    return parent, x, -1

def moves(parent, x, last):
    for v in range(len(parent)):
        if v != last and (parent[v] == x or parent[x] == v):
            yield parent, v, x

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(2, size + 1):
        for parent in trees(n):
            for x in range(n):
                yield parent, x
