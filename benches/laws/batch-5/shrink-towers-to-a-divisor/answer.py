SOURCE = "HackerRank Tower Breakers Revisited (citation not checked)"
KIND = "list"
TARGET = "win"
SIZE = 6

def law(towers):
    total = 0
    for h in towers:
        count, p = 0, 2
        while h > 1:
            while h % p == 0:
                h, count = h // p, count + 1
            p += 1
        total ^= count
    return total != 0

def far(rng):
    return tuple(sorted(rng.randint(1, 1000) for _ in range(rng.randint(1, 20))))
