SOURCE = "Codeforces 1858A Buttons (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 8

def law(mine, theirs, shared):
    return mine + shared % 2 > theirs

def far(rng):
    return (a := rng.randint(5, 10**9)), a + rng.randint(-3, 3), rng.randint(0, 10**9)
