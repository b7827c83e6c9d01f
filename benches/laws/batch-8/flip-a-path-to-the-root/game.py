"""Each vertex has a bit on the edge to its parent. Choose a 1, and flip every bit from there to the root."""
from itertools import product

def moves(parent, bits):
    for v in range(1, len(parent)):
        if bits[v]:
            after = list(bits)
            while v:
                after[v] ^= 1
                v = parent[v]
            yield parent, tuple(after)

def trees(n):
    return ((-1,) + rest for rest in product(*[range(v) for v in range(1, n)]))

def positions(size):
    for n in range(2, size + 1):
        for parent in trees(n):
            for bits in product((0, 1), repeat=n - 1):
                yield parent, (0,) + bits
