SOURCE = "Codeforces 1514B (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 3

def law(n, k):
    return n**k

def far(rng):
    return rng.randint(1, 200), rng.randint(1, 30)
