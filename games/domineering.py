"""Domineering: Left covers two free cells above each other, and Right two side by side. Whoever
cannot move loses."""

def start(rows, cols):
    return frozenset((r, c) for r in range(rows) for c in range(cols))

def regions(free):
    """The connected parts, each moved to the corner."""
    free, found = set(free), []
    while free:
        region = [free.pop()]
        for r, c in region:
            for cell in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
                if cell in free:
                    free.remove(cell)
                    region.append(cell)
        if len(region) > 1:
            top, edge = min(r for r, _ in region), min(c for _, c in region)
            found.append(frozenset((r - top, c - edge) for r, c in region))
    return found

def cover(free, down, across):
    for r, c in free:
        if (r + down, c + across) in free:
            yield regions(free - {(r, c), (r + down, c + across)})

def left_moves(free):
    return cover(free, 1, 0)

def right_moves(free):
    return cover(free, 0, 1)

def positions(size):
    for rows in range(1, size + 1):
        for cols in range(rows, size // rows + 1):  # a board that is turned has the negative value
            yield rows, cols
