"""Lower a number above 1 by one, and then divide them all by their greatest common divisor."""
from functools import reduce
from itertools import combinations_with_replacement
from math import gcd

def moves(numbers):
    for i, x in enumerate(numbers):
        if x > 1:
            after = numbers[:i] + (x - 1,) + numbers[i + 1 :]
            g = reduce(gcd, after)
            yield tuple(sorted(y // g for y in after))

def positions(size):
    for n in range(2, size):
        for numbers in combinations_with_replacement(range(1, size - n + 2), n):
            if reduce(gcd, numbers) == 1:
                yield numbers
