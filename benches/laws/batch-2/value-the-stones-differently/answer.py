SOURCE = "LeetCode 1686 Stone Game VI (citation not checked)"
KIND = "sequence"
TARGET = "score"
SIZE = 5

def law(a, b):
    return sum(sorted(x + y for x, y in zip(a, b))[::-2]) - sum(b)

def far(rng):
    n = rng.randint(8, 50)
    return tuple(tuple(rng.randint(1, 100) for _ in range(n)) for _ in "ab")
