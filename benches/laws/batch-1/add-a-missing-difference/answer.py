SOURCE = "Codeforces 346A Alice and Bob (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 9

from math import gcd

def law(numbers):
    return (max(numbers) // gcd(*numbers) - len(numbers)) % 2 == 1

def far(rng):
    unit = rng.choice((1, 2, 3, 4, 12, 1000))
    return tuple(sorted(unit * x for x in rng.sample(range(1, 10**5), rng.randint(2, 40))))
