"""Add up, over the numbers 0 to n in turn, the bits in which each differs from the next."""

def answer(n):
    return sum(bin(i ^ (i + 1)).count("1") for i in range(n))
