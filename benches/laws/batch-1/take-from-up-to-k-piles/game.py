"""Take stones from at least one pile and at most K."""
from itertools import combinations, combinations_with_replacement, product

K = 2

def moves(piles):
    for chosen in combinations(range(len(piles)), min(K, len(piles))):
        rest = [p for i, p in enumerate(piles) if i not in chosen]
        for left in product(*[range(piles[i] + 1) for i in chosen]):
            after = tuple(sorted(rest + [p for p in left if p]))
            if after != piles:
                yield after

def positions(size):
    for n in range(1, size):
        yield from combinations_with_replacement(range(1, size - n + 2), n)
