SOURCE = "AtCoder ABC 398 E (citation not checked)"
KIND = "tree"
TARGET = "win"
SIZE = 7

def law(parent):
    side = [0]
    for v in range(1, len(parent)):
        side.append(1 - side[parent[v]])
    return (side.count(0) * side.count(1) - len(parent) + 1) % 2 == 1

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    return random_tree(rng, rng.randint(15, 80))
