"""Take a Fibonacci number of stones. The amounts are made on the way."""

def moves(n):
    a, b = 1, 2
    while a <= n:
        yield n - a
        a, b = b, a + b
