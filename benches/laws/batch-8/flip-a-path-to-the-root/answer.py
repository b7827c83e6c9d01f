SOURCE = "HDU 5963 (citation not checked)"
KIND = "tree"
TARGET = "win"
SIZE = 5

def law(parent, bits):
    return sum(bit for up, bit in zip(parent, bits) if up == 0) % 2 == 1

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(15, 60)
    return random_tree(rng, n), (0,) + tuple(rng.randrange(2) for _ in range(n - 1))
