SOURCE = "AtCoder ABC 186 D (citation not checked)"
KIND = "sequence"
TARGET = "answer"
SIZE = 4

def law(xs):
    return sum(x * (2 * i + 1 - len(xs)) for i, x in enumerate(sorted(xs)))

def far(rng):
    return tuple(rng.randint(1, 10**6) for _ in range(rng.randint(10, 40)))
