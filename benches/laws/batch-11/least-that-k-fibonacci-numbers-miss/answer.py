SOURCE = "HDU 6198 (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 4

def law(k):
    a, b = 0, 1
    for _ in range(2 * k + 3):
        a, b = b, a + b
    return a - 1

def far(rng):
    return rng.randint(20, 200)
