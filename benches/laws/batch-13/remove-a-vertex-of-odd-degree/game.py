"""Remove a vertex of odd degree from a bipartite graph."""
from itertools import combinations

def moves(n, edges):
    for v in range(n):
        rest = tuple(edge for edge in edges if v not in edge)
        if (len(edges) - len(rest)) % 2:
            yield n, rest

def positions(size):
    for n in range(2, size + 1):
        for left in range(1, n):
            pairs = [(u, v) for u in range(left) for v in range(left, n)]
            for m in range(len(pairs) + 1):
                for edges in combinations(pairs, m):
                    yield n, edges
