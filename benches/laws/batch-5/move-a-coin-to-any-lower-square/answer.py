SOURCE = "HackerRank Nimble (citation not checked)"
KIND = "list"
TARGET = "sg"
SIZE = 6

def law(coins):
    total = 0
    for i, count in enumerate(coins):
        total ^= i * (count % 2)
    return total

def far(rng):
    return tuple(rng.randint(0, 10**9) for _ in range(rng.randint(1, 40)))
