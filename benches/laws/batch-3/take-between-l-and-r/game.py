"""Take at least low stones and at most high."""

def moves(n, low, high):
    for k in range(low, min(high, n) + 1):
        yield n - k, low, high

def positions(size):
    for high in range(1, size + 1):
        for low in range(1, high + 1):
            for n in range(3 * size):
                yield n, low, high
