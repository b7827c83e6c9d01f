"""The players take numbers in turn. The first wins if their sums differ modulo m."""
from itertools import combinations_with_replacement

def start(numbers, m):
    return numbers, m, 0

def moves(numbers, m, lead):
    for i, x in enumerate(numbers):
        yield numbers[:i] + numbers[i + 1 :], m, -(lead + x) % m

def ending(numbers, m, lead):
    return 1 if lead else -1

def positions(size):
    for m in range(2, 2 * size + 1):
        for n in range(2, 2 * size + 1, 2):
            for numbers in combinations_with_replacement(range(m), n):
                yield numbers, m
