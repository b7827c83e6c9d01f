SOURCE = "Codeforces 1239A (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 6

def fibonacci(n):
    a, b = 1, 1
    for _ in range(n):
        a, b = b, a + b
    return a

def law(n, m):
    return 2 * (fibonacci(n) + fibonacci(m) - 1)

def far(rng):
    return rng.randint(1, 200), rng.randint(1, 200)
