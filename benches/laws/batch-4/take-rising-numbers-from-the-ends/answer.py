SOURCE = "Codeforces 1600E Array Game (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 7

def rise(row):
    return next((i for i in range(1, len(row)) if row[i] <= row[i - 1]), len(row))

def law(row, last):
    return rise(row) % 2 == 1 or rise(row[::-1]) % 2 == 1

def far(rng):
    up, down = (sorted(rng.sample(range(1, 999), rng.randint(1, 15))) for _ in "ab")
    return tuple(up + [rng.randint(1, 999) for _ in range(rng.randrange(4))] + down[::-1]), 0
