"""Choose one of two numbers, and break it into two smaller ones whose xor it is."""

def moves(a, b):
    for p in (a, b):
        for q in range(1, p):
            if 0 < p ^ q < p:
                yield q, p ^ q

def positions(size):
    return ((a, b) for a in range(1, size + 1) for b in range(1, size + 1))
