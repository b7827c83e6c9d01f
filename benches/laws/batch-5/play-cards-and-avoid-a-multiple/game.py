"""Both hold the cards 1 to n, and play one in turn. Whoever makes the sum a multiple of m loses, and the first
player wins if all cards are played."""

def start(n, m):
    return tuple(range(1, n + 1)), tuple(range(1, n + 1)), 0, m

def moves(mine, theirs, total, m):
    for i, card in enumerate(mine):
        if (total + card) % m:
            yield theirs, mine[:i] + mine[i + 1 :], (total + card) % m, m

def ending(mine, theirs, total, m):
    return -1 if mine else 1

def positions(size):
    return ((n, m) for n in range(1, size + 1) for m in range(n + 1, 4 * size + 1))
