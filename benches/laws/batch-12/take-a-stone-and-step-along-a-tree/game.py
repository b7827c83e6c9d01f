"""A token starts at the root. Take a stone from its vertex, and move it to a neighbour."""
from itertools import product

def start(parent, stones):
    return parent, stones, 0

def moves(parent, stones, at):
    for v in range(len(parent)):
        if stones[at] and (parent[v] == at or parent[at] == v):
            yield parent, stones[:at] + (stones[at] - 1,) + stones[at + 1 :], v

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(1, size + 1):
        for parent in trees(n):
            for stones in product(range(size - n + 3), repeat=n):
                yield parent, stones
