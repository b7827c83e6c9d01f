"""The largest product of three divisors of n that add up to n, or -1."""

def answer(n):
    divisors = [d for d in range(1, n) if n % d == 0]
    return max((x * y * (n - x - y) for x in divisors for y in divisors if n - x - y in divisors), default=-1)
