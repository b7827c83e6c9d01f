"""Among all strings of n decimal digits, count the maximal blocks of exactly k equal digits."""

def answer(n, k):
    ending = {1: 10}
    blocks = 0
    for _ in range(n - 1):
        blocks = 10 * blocks + 9 * ending.get(k, 0)
        ending = {1: 9 * sum(ending.values()), **{length + 1: ways for length, ways in ending.items()}}
    return blocks + ending.get(k, 0)

def positions(size):
    return ((n, k) for n in range(1, size + 1) for k in range(1, n + 1))
