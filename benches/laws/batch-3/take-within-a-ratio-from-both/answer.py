SOURCE = "Fraenkel, Heap games, numeration systems and sequences, 1998 (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 60

S = 2
T = 2
OTHER = {"S": 2, "T": 1}
PARTNER = {0: 0}
for a in range(1, 30000):
    if a not in PARTNER:
        PARTNER[a] = S * a + T * (len(PARTNER) + 1) // 2
        PARTNER[PARTNER[a]] = a

def law(a, b):
    return PARTNER[a] != b

def far(rng):
    a = rng.randrange(500, 30000)
    return a, PARTNER[a] + rng.choice((0, 0, 1, -1))
