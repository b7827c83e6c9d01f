from fractions import Fraction

SOURCE = "Codeforces 1293B (citation not checked)"
KIND = "sequence"
TARGET = "answer"
SIZE = 20

def law(n):
    return sum(Fraction(1, i) for i in range(1, n + 1))

def far(rng):
    return rng.randint(20, 200)
