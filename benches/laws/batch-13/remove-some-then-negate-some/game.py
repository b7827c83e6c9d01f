"""The first player removes at most k numbers, the second negates at most x, and the first scores the sum."""
from itertools import combinations, combinations_with_replacement

PLAY = "scoring"

def start(numbers, k, x):
    return numbers, k, x, 0

def moves(numbers, k, x, turn):
    for count in range((k, x, -1)[turn] + 1):
        for chosen in combinations(range(len(numbers)), count):
            rest = tuple(a for i, a in enumerate(numbers) if i not in chosen)
            yield (sum(numbers) - 2 * sum(rest), ((), 0, 0, 2)) if turn else (0, (rest, 0, x, 1))

def positions(size):
    for n in range(1, size + 1):
        for numbers in combinations_with_replacement(range(1, size + 1), n):
            for k in range(1, n + 1):
                for x in range(1, n + 1):
                    yield numbers, k, x
