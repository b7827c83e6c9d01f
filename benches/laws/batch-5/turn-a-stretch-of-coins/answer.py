SOURCE = "Winning Ways, the Ruler game (citation not checked)"
KIND = "string"
TARGET = "sg"
SIZE = 8

def law(row):
    total = 0
    for i, coin in enumerate(row, 1):
        total ^= i & -i if coin == "H" else 0
    return total

def far(rng):
    return "".join(rng.choice("HT") for _ in range(rng.randint(1, 80)))
