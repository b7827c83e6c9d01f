SOURCE = "Codeforces 810C (citation not checked)"
KIND = "sorted"
TARGET = "answer"
SIZE = 4

def law(xs):
    return sum(x * (2**i - 2 ** (len(xs) - 1 - i)) for i, x in enumerate(xs))

def far(rng):
    return tuple(sorted(rng.randint(1, 1000) for _ in range(rng.randint(10, 40))))
