SOURCE = "Codeforces 1772E (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 5

def law(p):
    return sum(x != i for i, x in enumerate(p)) <= sum(x == i != len(p) - 1 - i for i, x in enumerate(p))

def far(rng):
    p = list(range(rng.randint(12, 60)))
    for _ in range(rng.randrange(len(p))):
        i, j = rng.sample(range(len(p)), 2)
        p[i], p[j] = p[j], p[i]
    return tuple(p)
