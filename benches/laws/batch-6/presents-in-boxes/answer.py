SOURCE = "Codeforces 1236B (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 3

def law(n, m):
    return (2**m - 1) ** n

def far(rng):
    return rng.randint(1, 60), rng.randint(1, 60)
