SOURCE = "LeetCode 2029 Stone Game IX (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 9

def law(stones, total, turn):
    c = [sum(x % 3 == r for x in stones) for r in range(3)]
    return abs(c[1] - c[2]) > 2 if c[0] % 2 else min(c[1], c[2]) > 0

def far(rng):
    counts = [rng.choice((0, 1, 20, 21, 22, 23, 24)) for _ in range(3)]
    return tuple(sorted([7] + [3 * rng.randint(1, 999) + r for r in range(3) for _ in range(counts[r])])), 0, 0
