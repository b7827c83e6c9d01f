SOURCE = "Vertex geography; Fraenkel, Scheinerman and Ullman 1993 (citation not checked)"
KIND = "tree"
TARGET = "win"
SIZE = 6

def law(parent, x, last=-1):
    near = [v for v in range(len(parent)) if v != last and (parent[v] == x or parent[x] == v)]
    return not all(law(parent, v, x) for v in near)

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(15, 60)
    return random_tree(rng, n), rng.randrange(n)
