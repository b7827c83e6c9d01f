SOURCE = "The chocolate game; Robin 1989 (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 7

def law(w, h, x, y):
    return (x - 1) ^ (w - x) != (y - 1) ^ (h - y)

def far(rng):
    a, b, c = (rng.randrange(10**6) for _ in range(3))
    return a + b + 1, c + (a ^ b ^ c ^ rng.choice((0, 0, 1, 64))) + 1, a + 1, c + 1
