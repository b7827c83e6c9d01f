"""Partisan subtraction: Left takes from the heap a number of beans that is listed in LEFT, and Right
one that is listed in RIGHT. Whoever cannot move loses."""

LEFT = (1, 3)
RIGHT = (2, 3)

def left_moves(n):
    return [n - k for k in LEFT if k <= n]

def right_moves(n):
    return [n - k for k in RIGHT if k <= n]
