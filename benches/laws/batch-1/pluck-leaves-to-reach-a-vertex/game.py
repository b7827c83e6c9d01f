"""Remove a leaf of a tree. Whoever removes vertex x wins."""
from itertools import product

def start(parent, x):
    return tuple((parent[v], v) for v in range(1, len(parent))), x

def moves(edges, x):
    if x < 0:
        return
    ends = [v for edge in edges for v in edge]
    if ends.count(x) <= 1:
        yield (), -1
    for v in set(ends):
        if v != x and ends.count(v) == 1:
            yield tuple(edge for edge in edges if v not in edge), x

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(1, size + 1):
        for parent in trees(n):
            for x in range(n):
                yield parent, x
