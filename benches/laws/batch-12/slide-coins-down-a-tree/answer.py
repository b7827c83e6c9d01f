SOURCE = "Coins on a tree; Codeforces 1970C is alike (citation not checked)"
KIND = "tree"
TARGET = "sg"
SIZE = 5

def law(parent, coins):
    height, value = [0] * len(parent), 0
    for v in reversed(range(len(parent))):
        value ^= height[v] * coins[v]
        height[parent[v]] = max(height[parent[v]], height[v] + 1)
    return value

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(15, 60)
    return random_tree(rng, n), tuple(rng.randrange(2) for _ in range(n))
