SOURCE = "Codeforces 2002B (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 4

def law(mine, theirs):
    return mine != theirs and mine != theirs[::-1]

def far(rng):
    n = rng.randint(8, 30)
    mine = rng.sample(range(1, n + 1), n)
    theirs, at = mine[:: rng.choice((1, -1))], rng.randrange(n)
    if rng.random() < 0.5:
        theirs[at], theirs[at - 1] = theirs[at - 1], theirs[at]
    return tuple(mine), tuple(theirs)
