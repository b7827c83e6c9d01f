"""Move some stones from a vertex to its parent."""
from itertools import product

def moves(parent, stones):
    for v in range(1, len(parent)):
        for k in range(1, stones[v] + 1):
            after = list(stones)
            after[v] -= k
            after[parent[v]] += k
            yield parent, tuple(after)

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(2, size):
        for parent in trees(n):
            for stones in product(range(size - n + 1), repeat=n):
                yield parent, stones
