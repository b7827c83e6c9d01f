"""Take numbers in turn. The player whose numbers have the larger xor wins."""
from itertools import combinations_with_replacement

def moves(numbers, mine, theirs):
    for x in set(numbers):
        i = numbers.index(x)
        yield numbers[:i] + numbers[i + 1 :], theirs, mine ^ x

def ending(numbers, mine, theirs):
    return mine - theirs

def positions(size):
    for n in range(1, size + 1):
        for numbers in combinations_with_replacement(range(size // 2 + 2), n):
            yield numbers, 0, 0
