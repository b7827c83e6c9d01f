"""Take a card, and with it every card that is strictly lower."""
from itertools import combinations_with_replacement

def moves(cards):
    for card in set(cards):
        yield cards[cards.index(card) + 1 :]

def positions(size):
    for n in range(1, size):
        yield from combinations_with_replacement(range(1, size - n + 2), n)
