SOURCE = "AtCoder ABC 027 C (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 300

def law(n):
    x, turns = 1, 0
    while x <= n:
        x, turns = 2 * x + (turns + n.bit_length()) % 2, turns + 1
    return turns % 2 == 0

def far(rng):
    return rng.randint(1, 2 ** rng.randint(12, 60))
