SOURCE = "HDU 3389 (citation not checked)"
KIND = "sequence"
TARGET = "sg"
SIZE = 6

def law(boxes):
    value = 0
    for place, cards in enumerate(boxes, 1):
        value ^= cards * (place % 6 in (0, 2, 5))
    return value

def far(rng):
    return tuple(rng.randrange(1000) for _ in range(rng.randint(15, 60)))
