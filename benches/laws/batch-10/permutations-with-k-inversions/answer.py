SOURCE = "HAOI 2009, Luogu P2513 (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 6

def law(n, k):
    ways = [1] + [0] * k
    for size in range(1, n + 1):
        ways = [sum(ways[max(0, total - size + 1) : total + 1]) for total in range(k + 1)]
    return ways[k]

def far(rng):
    return rng.randint(12, 30), rng.randint(1, 60)
