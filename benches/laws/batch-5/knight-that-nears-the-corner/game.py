"""A knight makes one of the four moves that lower x + y."""

def moves(x, y):
    for dx, dy in (-2, 1), (-2, -1), (1, -2), (-1, -2):
        if x + dx >= 0 and y + dy >= 0:
            yield x + dx, y + dy
