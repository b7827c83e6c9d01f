"""Move a coin from a vertex to any vertex below it."""
from itertools import product

def start(parent, coins):
    return parent, tuple(v for v in range(len(parent)) if coins[v])

def moves(parent, places):
    for i, at in enumerate(places):
        below = {at}
        for v in range(at + 1, len(parent)):
            if parent[v] in below:
                below.add(v)
                yield parent, tuple(sorted(places[:i] + (v,) + places[i + 1 :]))

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(2, size + 1):
        for parent in trees(n):
            for coins in product((0, 1), repeat=n):
                yield parent, coins
