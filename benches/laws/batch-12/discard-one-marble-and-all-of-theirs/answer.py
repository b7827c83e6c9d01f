SOURCE = "Codeforces 1914E (citation not checked)"
KIND = "sequence"
TARGET = "score"
SIZE = 3

def law(mine, theirs):
    colours = sorted(zip(mine, theirs), key=sum, reverse=True)
    return sum(a - 1 for a, _ in colours[::2]) - sum(b - 1 for _, b in colours[1::2])

def far(rng):
    n = rng.randint(8, 40)
    return tuple(tuple(rng.randint(1, 10**6) for _ in range(n)) for _ in range(2))
