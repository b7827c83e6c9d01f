SOURCE = "HDU 3951 Coin Game (citation not checked)"
KIND = "board"
TARGET = "win"
SIZE = 14

def law(n, k):
    return k >= n or k == 1 and n % 2 == 1

def far(rng):
    n = rng.randint(3, 10**9)
    return n, rng.choice((1, 1, 2, n - 1, n, n + 1, rng.randint(1, 10**9)))
