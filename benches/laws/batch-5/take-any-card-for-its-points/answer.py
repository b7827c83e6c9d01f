SOURCE = "AtCoder ABC 088 B Card Game for Two (citation not checked)"
KIND = "list"
TARGET = "score"
SIZE = 6

def law(numbers):
    ordered = sorted(numbers, reverse=True)
    return sum(ordered[::2]) - sum(ordered[1::2])

def far(rng):
    return tuple(rng.randint(0, 10**9) for _ in range(rng.randint(1, 40)))
