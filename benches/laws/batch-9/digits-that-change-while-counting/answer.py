SOURCE = "Codeforces 1538F (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 30

def law(low, k):
    return sum((low + k) // 10**i - low // 10**i for i in range(10))

def far(rng):
    return rng.randint(1, 10**8), rng.randint(1, 10**8)
