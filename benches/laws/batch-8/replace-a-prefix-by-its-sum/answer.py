SOURCE = "Codeforces 731E (citation not checked)"
KIND = "sequence"
TARGET = "score"
SIZE = 5

def law(numbers):
    best = sum(numbers)
    for k in range(len(numbers) - 1, 1, -1):
        best = max(best, sum(numbers[:k]) - best)
    return best

def far(rng):
    return tuple(rng.randint(-1000, 1000) for _ in range(rng.randint(8, 40)))
