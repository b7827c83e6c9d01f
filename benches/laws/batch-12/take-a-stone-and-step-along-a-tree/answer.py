SOURCE = "AtCoder AGC 010 F, from the root (citation not checked)"
KIND = "tree"
TARGET = "win"
SIZE = 5

def law(parent, stones, at=0):
    return any(stones[v] < stones[at] and not law(parent, stones, v) for v in range(len(parent)) if parent[v] == at)

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(15, 60)
    return random_tree(rng, n), tuple(rng.randrange(10 + (n - v) // 3) for v in range(n))
