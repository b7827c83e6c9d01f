SOURCE = "Codeforces 2123D (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 7

def law(bits, k):
    return bits.count("1") <= k or 2 * k > len(bits)

def far(rng):
    n, density = rng.randint(15, 80), rng.random()
    return "".join("01"[rng.random() < density] for _ in range(n)), rng.randint(1, n - 1)
