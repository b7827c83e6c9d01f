SOURCE = "Codeforces 1327E (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 12

def law(n, k):
    return 10 if k == n else (180 + 81 * (n - k - 1)) * 10 ** (n - k - 1)

def far(rng):
    n = rng.randint(10, 200)
    return n, rng.randint(1, n)
