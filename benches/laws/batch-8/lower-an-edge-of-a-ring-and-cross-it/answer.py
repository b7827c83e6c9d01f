SOURCE = "Luogu P1288 (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 5

def law(edges):
    return edges.index(0) % 2 == 1 or edges[::-1].index(0) % 2 == 1

def far(rng):
    edges = [rng.randint(1, 3) for _ in range(rng.randint(10, 40))]
    for _ in range(rng.randint(1, 3)):
        edges[rng.randrange(len(edges))] = 0
    return tuple(edges)
