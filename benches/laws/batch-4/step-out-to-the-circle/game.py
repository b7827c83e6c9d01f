"""Move a token from the origin k up or k right, and keep it within distance d."""

def start(d, k):
    return 0, 0, d, k

def moves(x, y, d, k):
    for a, b in ((x + k, y), (x, y + k)):
        if a * a + b * b <= d * d:
            yield a, b, d, k

def positions(size):
    return ((d, k) for d in range(1, size + 1) for k in range(1, d + 1))
