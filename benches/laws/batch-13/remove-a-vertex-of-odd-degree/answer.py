SOURCE = "Vertex deletion on bipartite graphs; Nowakowski and Ottaway 2005 (citation not checked)"
KIND = "graph"
TARGET = "sg"
SIZE = 5

def law(n, edges):
    degrees = [sum(v in edge for edge in edges) for v in range(n)]
    return len(edges) % 2 * any(d % 2 for d in degrees)

def far(rng):
    n = rng.randint(10, 30)
    left = rng.randint(1, n - 1)
    return n, tuple((u, v) for u in range(left) for v in range(left, n) if rng.random() < 0.4)
