SOURCE = "Codeforces 1383B GameGame (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 8

def law(numbers, mine, theirs):
    for bit in reversed(range(40)):
        ones = sum(x >> bit & 1 for x in numbers)
        if ones % 2:
            return ones % 4 == 1 or len(numbers) % 2 == 0
    return False

def far(rng):
    top = rng.choice((4, 64, 10**9))
    return tuple(sorted(rng.randrange(top) for _ in range(rng.randint(12, 80)))), 0, 0
