SOURCE = "HDU 6741 (citation not checked)"
KIND = "tree"
TARGET = "win"
SIZE = 7

def law(parent):
    def twig(v):
        return 1 + twig(parent[v]) if v and parent.count(parent[v]) == 1 else 1

    return any(twig(v) % 2 for v in range(len(parent)) if v not in parent)

def far(rng):
    parent = [-1, 0]
    for _ in range(rng.randint(4, 20)):
        parent.append(rng.choice(parent[1:]))
        for _ in range(rng.choice((1, 1, 1, 1, 1, 3, 3, 3, 5, 0, 2))):
            parent.append(len(parent) - 1)
    return tuple(parent)
