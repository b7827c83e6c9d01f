SOURCE = "Codeforces 1362C (citation not checked)"
KIND = "binary"
TARGET = "answer"
SIZE = 500

def law(n):
    return 2 * n - bin(n).count('1')

def far(rng):
    return rng.randint(1000, 10**18)
