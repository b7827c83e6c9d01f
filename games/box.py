"""Box Game: take at most half of the balls. Whoever cannot move loses."""

def moves(n):
    for k in range(1, n // 2 + 1):
        yield n - k

def positions(size):
    yield from range(1, size + 1)
