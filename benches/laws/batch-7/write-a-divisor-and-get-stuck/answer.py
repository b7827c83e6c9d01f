SOURCE = "Codeforces 150A (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 300

def law(q):
    count, p = 0, 2
    while p * p <= q:
        while q % p == 0:
            q, count = q // p, count + 1
        p += 1
    return count + (q > 1) != 2

def far(rng):
    return rng.randint(10**4, 10**8)
