"""Take a prime number of stones. A helper tests each amount."""

def is_prime(k):
    d = 2
    while d * d <= k:
        if k % d == 0:
            return False
        d += 1
    return k > 1

def moves(n):
    for k in range(1, n + 1):
        if is_prime(k):
            yield n - k
