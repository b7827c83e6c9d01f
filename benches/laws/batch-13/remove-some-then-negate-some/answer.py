SOURCE = "Codeforces 1920B (citation not checked)"
KIND = "sorted"
TARGET = "score"
SIZE = 4

def law(numbers, k, x):
    down = numbers[::-1]
    return max(sum(down[i + x :]) - sum(down[i : i + x]) for i in range(k + 1))

def far(rng):
    n = rng.randint(10, 40)
    return tuple(sorted(rng.randint(1, 1000) for _ in range(n))), rng.randint(1, n), rng.randint(1, n)
