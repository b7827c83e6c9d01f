"""Count the arrays of n numbers below 2^k whose bitwise and is 0 and whose sum is the largest possible."""

from functools import reduce
from itertools import product

def answer(n, k):
    sums = [sum(a) for a in product(range(2**k), repeat=n) if reduce(lambda x, y: x & y, a) == 0]
    return sums.count(max(sums))
