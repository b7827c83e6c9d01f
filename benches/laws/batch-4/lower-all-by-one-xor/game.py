"""Choose x, and replace each number a by the smaller of a and a xor x. Some number must fall."""
from itertools import combinations_with_replacement

def moves(numbers):
    for x in range(1, 1 << max(numbers).bit_length()):
        after = tuple(sorted(min(a, a ^ x) for a in numbers))
        if after != numbers:
            yield after

def positions(size):
    for n in range(1, size // 8 + 4):
        yield from combinations_with_replacement(range(size + 1), n)
