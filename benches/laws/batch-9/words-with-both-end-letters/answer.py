SOURCE = "AtCoder ABC 178 C, with the alphabet as a parameter (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 5

def law(n, k):
    return (k + 1) ** n - 2 * k**n + (k - 1) ** n

def far(rng):
    return rng.randint(1, 60), rng.randint(1, 60)
