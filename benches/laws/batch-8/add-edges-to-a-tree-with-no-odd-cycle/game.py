"""Add an edge to a tree, so that no cycle of odd length appears."""
from itertools import combinations, product

def start(parent):
    side = [0]
    for v in range(1, len(parent)):
        side.append(1 - side[parent[v]])
    return tuple(side), tuple(sorted((parent[v], v) for v in range(1, len(parent))))

def moves(side, edges):
    for u, v in combinations(range(len(side)), 2):
        if side[u] != side[v] and (u, v) not in edges:
            yield side, tuple(sorted(edges + ((u, v),)))

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(2, size + 1):
        yield from trees(n)
