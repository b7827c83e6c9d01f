SOURCE = "Codeforces 1425A Arena of Greed (citation not checked)"
KIND = "integer"
TARGET = "score"
SIZE = 200

def law(n):
    if n == 0:
        return 0
    return n // 2 - law(n // 2) if n % 4 == 2 or n == 4 else 1 - law(n - 1)

def far(rng):
    return rng.randint(1000, 10**18)
