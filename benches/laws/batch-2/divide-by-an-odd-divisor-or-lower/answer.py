SOURCE = "Codeforces 1370C Number Game (citation not checked)"
KIND = "integer"
TARGET = "win"
SIZE = 300

def is_prime(n):
    return n > 1 and all(n % d for d in range(2, int(n**0.5) + 1))

def law(n):
    return n == 2 or not (n & (n - 1) == 0 or n % 2 == 0 and is_prime(n // 2))

def far(rng):
    return rng.choice((2 ** rng.randint(10, 29), 2 * rng.randrange(1, 10**6, 2), rng.randrange(1, 10**9)))
