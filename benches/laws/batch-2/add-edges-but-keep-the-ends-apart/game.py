"""Add an edge to a simple graph, so that vertices 0 and 1 stay unconnected."""
from itertools import combinations

def joins(edges):
    reached = {0}
    for _ in edges:
        for a, b in edges:
            if a in reached or b in reached:
                reached |= {a, b}
    return 1 in reached

def moves(n, edges):
    for edge in combinations(range(n), 2):
        if edge not in edges and not joins(edges + (edge,)):
            yield n, tuple(sorted(edges + (edge,)))

def positions(size):
    for n in range(2, size + 1):
        pairs = list(combinations(range(n), 2))
        for m in range(len(pairs) + 1):
            for edges in combinations(pairs, m):
                if not joins(edges):
                    yield n, edges
