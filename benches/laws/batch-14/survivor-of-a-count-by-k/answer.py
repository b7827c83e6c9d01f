SOURCE = "The problem of Josephus (citation not checked)"
KIND = "several"
TARGET = "answer"
SIZE = 12

def law(n, k):
    place = 0
    for size in range(2, n + 1):
        place = (place + k) % size
    return place

def far(rng):
    return rng.randint(100, 500), rng.randint(1, 1000)
