"""Remove an odd or an even number until k are left. The first player wins if their sum is odd."""

def start(odd, even, k):
    return odd, even, k, 1

def moves(odd, even, k, first):
    if odd + even > k:
        if odd:
            yield odd - 1, even, k, 1 - first
        if even:
            yield odd, even - 1, k, 1 - first

def ending(odd, even, k, first):
    return 1 if odd % 2 == first else -1

def positions(size):
    for odd in range(size + 1):
        for even in range(size + 1):
            for k in range(1, odd + even + 1):
                yield odd, even, k
