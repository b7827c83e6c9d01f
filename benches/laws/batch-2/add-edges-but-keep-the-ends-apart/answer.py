SOURCE = "AtCoder ARC105 E Keep Graph Disconnected (citation not checked)"
KIND = "graph"
TARGET = "win"
SIZE = 5

def size_at(v, edges):
    reached = {v}
    for _ in edges:
        reached |= {w for edge in edges if reached & set(edge) for w in edge}
    return len(reached)

def law(n, edges):
    a, b, spare = size_at(0, edges), size_at(1, edges), n * (n - 1) // 2 - len(edges)
    return spare % 2 == 1 if n % 2 else (a + b) % 2 == 1 or (spare - a * b) % 2 == 1

def far(rng):
    n = rng.randint(8, 20)
    side = [0, 1] + [rng.randrange(4) for _ in range(n - 2)]
    return n, tuple((a, b) for a in range(n) for b in range(a + 1, n) if side[a] == side[b] and rng.random() < 0.4)
