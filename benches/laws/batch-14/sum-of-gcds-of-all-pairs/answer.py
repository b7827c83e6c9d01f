SOURCE = "Luogu P2398 (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 30

def law(n):
    totient = list(range(n + 1))
    for d in range(1, n + 1):
        for multiple in range(2 * d, n + 1, d):
            totient[multiple] -= totient[d]
    return sum(totient[d] * (n // d) ** 2 for d in range(1, n + 1))

def far(rng):
    return rng.randint(1000, 2000)
