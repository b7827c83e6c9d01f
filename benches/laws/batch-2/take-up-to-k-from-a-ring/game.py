"""Take up to k neighbouring coins from a ring of n."""

def start(n, k):
    return n, k, True

def moves(n, k, is_ring):
    for taken in range(1, min(n, k) + 1):
        for left in range(1 if is_ring else (n - taken) // 2 + 1):
            yield [(left, k, False), (n - taken - left, k, False)]

def positions(size):
    for n in range(3, size + 1):
        for k in range(1, size + 1):
            yield n, k
