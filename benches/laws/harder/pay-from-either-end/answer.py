SOURCE = "take-from-either-end, with its gains negated"
KIND = "scoring"
TARGET = "score"
SIZE = 9

def law(row):
    fused = []
    for x in row:
        fused.append(-x)
        while len(fused) >= 3 and fused[-3] <= fused[-2] >= fused[-1]:
            fused[-3:] = [fused[-3] - fused[-2] + fused[-1]]
    down = sorted(fused, reverse=True)
    return sum(down[::2]) - sum(down[1::2])

def far(rng):
    top = rng.choice((5, 100, 10**9))
    return tuple(rng.randrange(top) for _ in range(rng.randint(10, 60)))
