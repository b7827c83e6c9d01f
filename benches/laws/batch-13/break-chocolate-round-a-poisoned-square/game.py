"""Break a w by h bar along a line, and keep the part with the poisoned square (x, y)."""

def moves(w, h, x, y):
    for cut in range(1, w):
        yield (cut, h, x, y) if x <= cut else (w - cut, h, x - cut, y)
    for cut in range(1, h):
        yield (w, cut, x, y) if y <= cut else (w, h - cut, x, y - cut)

def positions(size):
    sides = [(w, x) for w in range(1, size + 1) for x in range(1, w + 1)]
    return ((w, h, x, y) for w, x in sides for h, y in sides)
