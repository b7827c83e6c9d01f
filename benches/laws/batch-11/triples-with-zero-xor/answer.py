SOURCE = "Codeforces 1338C (citation not checked)"
KIND = "one"
TARGET = "answer"
SIZE = 70

def law(n):
    low = 4 ** ((n.bit_length() - 1) // 2)
    a, place = low + (n - low) // 3, (n - low) % 3
    b = sum((0, 2, 3, 1)[a >> shift & 3] << shift for shift in range(0, 64, 2))
    return (a, b, a ^ b)[place]

def far(rng):
    return rng.randint(10**4, 10**16)
