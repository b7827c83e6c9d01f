"""One player owns vertex 0 and the other vertex x. Each in turn paints a free neighbour of their own vertices."""
from itertools import product

def start(parent, x):
    return parent, 1, 1 << x

def moves(parent, mine, theirs):
    for v in range(1, len(parent)):
        edge = 1 << v | 1 << parent[v]
        if edge & mine and edge & ~(mine | theirs):
            yield parent, theirs, mine | edge

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(2, size + 1):
        for parent in trees(n):
            for x in range(1, n):
                yield parent, x
