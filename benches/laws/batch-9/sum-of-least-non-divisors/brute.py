"""Add up, for 1..n, the least number that does not divide each."""

def answer(n):
    return sum(next(d for d in range(2, 100) if x % d) for x in range(1, n + 1))
