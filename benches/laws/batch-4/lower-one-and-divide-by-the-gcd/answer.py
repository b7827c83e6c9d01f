SOURCE = "AtCoder AGC010 D Decrementing (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 9

from math import gcd

def law(numbers):
    odd = [x for x in numbers if x % 2]
    if (len(numbers) - len(odd)) % 2:
        return True
    if len(odd) > 1 or odd == [1]:
        return False
    after = [x - x % 2 for x in numbers]
    return not law([x // gcd(*after) for x in after])

def far(rng):
    unit = 2 ** rng.randrange(6)
    return tuple(sorted([unit * rng.randint(1, 999) for _ in range(rng.randint(2, 9))] + [unit * 1000003 + 1]))
