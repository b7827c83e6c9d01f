"""Count the rows of length n made of single gems and of blocks of m + 1."""

def answer(n, m):
    return 1 if n <= m else answer(n - 1, m) + answer(n - m - 1, m)
