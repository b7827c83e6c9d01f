SOURCE = "AtCoder ARC163 E Chmin XOR Game (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 7

def law(numbers):
    return any(len({a >> shift & 3 for a in numbers} - {0}) == 1 for shift in range(0, 32, 2))

def far(rng):
    return tuple(sorted(rng.randrange(10**9) for _ in range(rng.randint(2, 10))))
