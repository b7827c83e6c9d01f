"""Count the pairs of arrays of m numbers from 1 to n, one never falling and the other never rising, with the
first nowhere above the second."""

from itertools import combinations_with_replacement

def answer(n, m):
    rising = list(combinations_with_replacement(range(n), m))
    return sum(all(x <= y for x, y in zip(a, b[::-1])) for a in rising for b in rising)
