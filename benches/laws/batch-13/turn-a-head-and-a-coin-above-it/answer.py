SOURCE = "Turning Turtles on a tree (citation not checked)"
KIND = "tree"
TARGET = "sg"
SIZE = 5

def law(parent, coins):
    level, value = [1], coins[0]
    for v in range(1, len(parent)):
        level.append(level[parent[v]] + 1)
        value ^= level[v] * coins[v]
    return value

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(15, 60)
    return random_tree(rng, n), tuple(rng.randrange(2) for _ in range(n))
