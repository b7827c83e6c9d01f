"""Cutcake: Left cuts a piece of cake between two columns, and Right between two rows. Whoever cannot
move loses."""

def left_moves(rows, cols):
    for c in range(1, cols // 2 + 1):
        yield [(rows, c), (rows, cols - c)]

def right_moves(rows, cols):
    for r in range(1, rows // 2 + 1):
        yield [(r, cols), (rows - r, cols)]

def positions(size):
    for rows in range(1, size + 1):
        for cols in range(1, size + 1):
            yield rows, cols
