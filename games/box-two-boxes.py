"""Box Game with two boxes: empty the smaller box, then share the other's balls between both, at
least one in each. Whoever cannot move loses."""

def moves(a, b):
    kept = max(a, b)
    for k in range(1, kept):
        yield k, kept - k

def positions(size):
    for a in range(1, size + 1):
        for b in range(1, size + 1):
            yield a, b
