"""Count the arrays of n numbers from 1 to m that rise and then fall strictly, and have exactly one equal pair."""

from itertools import product

def answer(n, m):
    def is_good(a):
        top = a.index(max(a))
        rises = all(a[i] < a[i + 1] for i in range(top))
        return rises and all(a[i] > a[i + 1] for i in range(top, n - 1)) and len(set(a)) == n - 1

    return sum(is_good(a) for a in product(range(m), repeat=n))

def positions(size):
    return ((n, m) for m in range(3, size + 1) for n in range(3, m + 1))
