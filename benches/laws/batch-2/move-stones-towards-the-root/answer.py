SOURCE = "Staircase Nim on a tree; Codeforces 1498F with k = 1 (citation not checked)"
KIND = "tree"
TARGET = "sg"
SIZE = 6

def law(parent, stones):
    depth, value = [0], 0
    for v in range(1, len(parent)):
        depth.append(depth[parent[v]] + 1)
        value ^= stones[v] * (depth[v] % 2)
    return value

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(10, 60)
    return random_tree(rng, n), tuple(rng.randrange(1000) for _ in range(n))
