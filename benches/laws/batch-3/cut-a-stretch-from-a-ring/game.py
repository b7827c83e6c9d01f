"""Remove between low and high neighbouring vertices from a ring of n."""

def start(n, low, high):
    return n, low, high, True

def moves(n, low, high, is_ring):
    for k in range(low, min(high, n) + 1):
        for left in range(1 if is_ring else (n - k) // 2 + 1):
            yield [(left, low, high, False), (n - k - left, low, high, False)]

def positions(size):
    for high in range(2, size + 1):
        for low in range(1, high):
            for n in range(3, 3 * size):
                yield n, low, high
