SOURCE = "Luogu P2241, the rectangles that are not squares (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 6

def law(n, m):
    low, high = sorted((n, m))
    return n * (n + 1) * m * (m + 1) // 4 - low * (low + 1) * (3 * high - low + 1) // 6

def far(rng):
    return rng.randint(1, 10**4), rng.randint(1, 10**4)
