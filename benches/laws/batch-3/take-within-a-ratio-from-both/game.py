"""Take from one pile, or k and l from the two, with 0 < k <= l < S * k + T."""

S = 2
T = 2

def moves(a, b):
    for left in range(a):
        yield left, b
    for left in range(b):
        yield a, left
    for k in range(1, a + 1):
        for m in range(1, b + 1):
            if max(k, m) < S * min(k, m) + T:
                yield a - k, b - m
