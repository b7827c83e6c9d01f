"""Take 1, k, k^2, ... coins."""

def moves(n, k):
    power = 1
    while power <= n:
        yield n - power, k
        power *= k

def positions(size):
    for n in range(size + 1):
        for k in range(2, size + 1):
            yield n, k
