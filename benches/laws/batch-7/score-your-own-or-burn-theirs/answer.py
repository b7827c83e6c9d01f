SOURCE = "Codeforces 1038C (citation not checked)"
KIND = "sorted"
TARGET = "score"
SIZE = 4

def law(mine, theirs):
    return sum(mine) - sum(sorted(mine + theirs, reverse=True)[1::2])

def far(rng):
    n = rng.randint(5, 40)
    return tuple(tuple(sorted(rng.randint(1, 10**6) for _ in range(n))) for _ in range(2))
