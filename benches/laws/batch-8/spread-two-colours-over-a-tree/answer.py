SOURCE = "AtCoder ABC 067 D (citation not checked)"
KIND = "tree"
TARGET = "win"
SIZE = 7

def law(parent, x):
    path = [x]
    while path[-1]:
        path.append(parent[path[-1]])
    theirs = {path[len(path) // 2 - 1]}
    for v in range(len(parent)):
        if parent[v] in theirs:
            theirs.add(v)
    return 2 * len(theirs) < len(parent)

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(15, 60)
    return random_tree(rng, n), rng.randrange(1, n)
