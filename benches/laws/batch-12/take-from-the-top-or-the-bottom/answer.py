SOURCE = "Codeforces 388C (citation not checked)"
KIND = "grid"
TARGET = "score"
SIZE = 3

def law(piles):
    middles = sorted((pile[len(pile) // 2] for pile in piles if len(pile) % 2), reverse=True)
    halves = sum(sum(pile[: len(pile) // 2]) - sum(pile[(len(pile) + 1) // 2 :]) for pile in piles)
    return halves + sum(middles[::2]) - sum(middles[1::2])

def far(rng):
    piles = [tuple(rng.randint(1, 1000) for _ in range(rng.randint(1, 9))) for _ in range(rng.randint(3, 12))]
    return tuple(sorted(piles, key=lambda pile: (len(pile), pile)))
