SOURCE = "HDU 2045, with the colours as a parameter (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 5

def law(n, k):
    return (k - 1) ** (n + 1) - (-1) ** n * (k - 1)

def far(rng):
    return rng.randint(10, 80), rng.randint(1, 80)
