"""Divide n by an odd divisor above 1, or subtract 1 from n > 1."""

def moves(n):
    if n > 1:
        yield n - 1
    d = 1
    while d * d <= n:
        if n % d == 0:
            for e in (d, n // d):
                if e > 1 and e % 2:
                    yield n // e
        d += 1

def positions(size):
    return range(1, size + 1)
