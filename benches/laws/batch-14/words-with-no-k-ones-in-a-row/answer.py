SOURCE = "A classic; HDU 2604 is alike (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 7

def law(n, k):
    ways = [1]
    for _ in range(n + 1):
        ways.append(sum(ways[-k:]))
    return ways[-1]

def far(rng):
    return rng.randint(25, 200), rng.randint(1, 30)
