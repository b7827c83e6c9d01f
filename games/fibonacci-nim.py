"""Fibonacci Nim: take between 1 and `limit` counters from the pile. The opponent's limit is then
twice what you took. Whoever takes the last counter wins."""

def moves(n, limit):
    for take in range(1, min(n, limit) + 1):
        yield n - take, 2 * take

def positions(size):
    for n in range(1, size + 1):
        for limit in range(1, n + 1):
            yield n, limit
