"""Bash game: take between 1 and k stones from the pile. Whoever takes the last stone wins."""


def moves(n, k):
    for take in range(1, min(n, k) + 1):
        yield n - take, k


def positions(size):
    for k in range(1, size + 1):
        for n in range(5 * size + 1):
            yield n, k
