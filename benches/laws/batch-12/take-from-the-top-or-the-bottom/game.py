"""One player takes the top card of any pile and the other the bottom card. Each scores the card."""
from itertools import combinations_with_replacement, product

PLAY = "scoring"

def moves(piles):
    for i, pile in enumerate(piles):
        if pile:
            yield pile[0], tuple(rest[::-1] for rest in piles[:i] + (pile[1:],) + piles[i + 1 :])

def positions(size):
    piles = [pile for n in range(1, size + 1) for pile in product(range(1, 4), repeat=n)]
    for count in range(1, size + 1):
        yield from combinations_with_replacement(piles, count)
