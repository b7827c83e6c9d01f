SOURCE = "Project Euler 560 (citation not checked)"
KIND = "integers"
TARGET = "sg"
SIZE = 200

def least_factor(n):
    return next((d for d in range(2, int(n**0.5) + 1) if n % d == 0), n)

def law(n):
    return n % 2 and (n == 1) + sum(least_factor(p) == p for p in range(2, least_factor(n) + 1))

def far(rng):
    return rng.randint(1000, 30000)
