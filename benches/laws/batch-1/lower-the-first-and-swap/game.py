"""Lower the first number by one and swap it with another. Who finds it 0 loses."""
from itertools import product

def moves(a):
    for i in range(1, len(a) if a[0] else 0):
        yield (a[i],) + a[1:i] + (a[0] - 1,) + a[i + 1 :]

def positions(size):
    for n in range(2, size):
        yield from product(range(1, size - n + 2), repeat=n)
