SOURCE = "Codeforces 1363C Game On Leaves (citation not checked)"
KIND = "tree"
TARGET = "win"
SIZE = 6

def law(parent, x):
    return parent.count(x) + (x > 0) <= 1 or len(parent) % 2 == 0

def random_tree(rng, n):
    reach = rng.choice((2, 3, 6, n))
    return (-1,) + tuple(rng.randrange(max(0, i - reach), i) for i in range(1, n))

def far(rng):
    n = rng.randint(15, 80)
    return random_tree(rng, n), rng.randrange(n)
