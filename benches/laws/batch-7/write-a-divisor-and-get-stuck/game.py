"""Replace the number by a divisor other than 1 and itself. Whoever cannot move wins."""

def moves(q):
    return [d for d in range(2, q) if q % d == 0]

def ending(q):
    return 1

def positions(size):
    return range(1, size + 1)
