SOURCE = "Codeforces 1860C, from the last place (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 6

def law(p):
    smaller = [x for x in p if x < p[-1]]
    return not smaller or smaller != sorted(smaller, reverse=True)

def far(rng):
    n, last = rng.randint(12, 40), rng.randrange(5)
    return tuple(rng.sample([x for x in range(n) if x != last], n - 1)) + (last,)
