"""Over all ways to put k + 1 pieces on an n by m board, add up the Manhattan distances of all pairs."""
from itertools import combinations, product

def answer(n, m, k):
    ways = combinations(list(product(range(n), range(m))), k + 1)
    return sum(abs(a - c) + abs(b - d) for cells in ways for (a, b), (c, d) in combinations(cells, 2))
