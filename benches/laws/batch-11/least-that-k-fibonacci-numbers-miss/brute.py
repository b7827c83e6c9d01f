"""The least positive number that is no sum of at most k Fibonacci numbers."""

def terms(n):
    a, b = 1, 2
    while b <= n:
        a, b = b, a + b
    return n and 1 + terms(n - a)

def answer(k):
    n = 1
    while terms(n) <= k:
        n += 1
    return n
