SOURCE = "HDU 6298 (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 40

def law(n):
    return n**3 // 27 if n % 3 == 0 else n**3 // 32 if n % 4 == 0 else -1

def far(rng):
    return rng.randint(10**4, 10**6)
