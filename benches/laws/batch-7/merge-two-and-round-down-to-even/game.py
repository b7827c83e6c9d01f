"""Replace two numbers by their sum, rounded down to an even number. The first player wants the last number large."""
from itertools import combinations, combinations_with_replacement

PLAY = "scoring"

def start(numbers):
    return numbers, 1

def moves(numbers, sign):
    for i, j in combinations(range(len(numbers)), 2):
        rest = numbers[:i] + numbers[i + 1 : j] + numbers[j + 1 :]
        yield 0, (tuple(sorted(rest + ((numbers[i] + numbers[j]) // 2 * 2,))), -sign)

def ending(numbers, sign):
    return sign * numbers[0]

def positions(size):
    for n in range(1, size + 1):
        yield from combinations_with_replacement(range(1, size + 1), n)
