"""Turn over a head, and perhaps one coin on the way from it to the root."""
from itertools import product

def turned(coins, v):
    return coins[:v] + (1 - coins[v],) + coins[v + 1 :]

def moves(parent, coins):
    for v, coin in enumerate(coins):
        if coin:
            after = turned(coins, v)
            yield parent, after
            while v:
                v = parent[v]
                yield parent, turned(after, v)

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(1, size + 1):
        for parent in trees(n):
            for coins in product((0, 1), repeat=n):
                yield parent, coins
