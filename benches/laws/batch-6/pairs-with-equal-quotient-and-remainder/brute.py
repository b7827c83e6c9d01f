"""Count the pairs a <= x and b <= x for which a // b equals a % b."""

def answer(x):
    return sum(a // b == a % b for a in range(1, x + 1) for b in range(1, x + 1))
