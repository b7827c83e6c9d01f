"""Take any number of stones, or split the pile into three."""

def moves(n):
    yield from range(n)
    for a in range(1, n // 3 + 1):
        for b in range(a, (n - a) // 2 + 1):
            yield [a, b, n - a - b]
