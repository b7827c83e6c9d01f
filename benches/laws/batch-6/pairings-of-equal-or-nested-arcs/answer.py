SOURCE = "Codeforces 1528B (citation not checked)"
KIND = "number-theory"
TARGET = "answer"
SIZE = 9

def law(n):
    total = ways = 0
    for i in range(1, n + 1):
        ways = total + sum(i % d == 0 for d in range(1, i + 1))
        total += ways
    return ways

def far(rng):
    return rng.randint(20, 150)
