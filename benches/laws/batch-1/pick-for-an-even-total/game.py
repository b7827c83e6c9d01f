"""The players take numbers in turn. The first wins if the sum of her numbers is even."""
from itertools import combinations_with_replacement

def moves(numbers, parity, turn):
    for x in set(numbers):
        i = numbers.index(x)
        yield numbers[:i] + numbers[i + 1 :], (parity + (x if turn == 0 else 0)) % 2, 1 - turn

def ending(numbers, parity, turn):
    return 1 if parity == turn else -1

def positions(size):
    for n in range(1, size + 1):
        for numbers in combinations_with_replacement(range(1, size // 3 + 3), n):
            yield numbers, 0, 0
