SOURCE = "Luogu P1980 and many others: the digits in the page numbers (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 120

def law(n):
    return (n + 1) * len(str(n)) - (10 ** len(str(n)) - 1) // 9

def far(rng):
    return rng.randint(1, 10 ** rng.randint(5, 15))
