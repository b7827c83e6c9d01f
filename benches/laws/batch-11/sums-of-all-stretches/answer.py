SOURCE = "The contribution of each item; LeetCode 1588 is alike (citation not checked)"
KIND = "sequence"
TARGET = "answer"
SIZE = 4

def law(xs):
    return sum(x * (i + 1) * (len(xs) - i) for i, x in enumerate(xs))

def far(rng):
    return tuple(rng.randint(1, 1000) for _ in range(rng.randint(10, 40)))
