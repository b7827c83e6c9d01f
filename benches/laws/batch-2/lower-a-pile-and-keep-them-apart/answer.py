SOURCE = "Codeforces 1190B Tokitsukaze, CSL and Stone Game (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 8

def law(piles):
    n = len(piles)
    lowered = (piles[:i] + (p - 1,) + piles[i + 1 :] for i, p in enumerate(piles) if p)
    return any(len(set(after)) == n for after in lowered) and (sum(piles) - n * (n - 1) // 2) % 2 == 1

def far(rng):
    piles = rng.sample(range(rng.choice((40, 10**9))), rng.randint(8, 25))
    return tuple(sorted(piles + rng.choices(piles, k=rng.choice((0, 1, 1, 1, 2)))))
