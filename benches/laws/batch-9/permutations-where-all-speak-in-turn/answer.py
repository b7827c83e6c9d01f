SOURCE = "Codeforces 1569C (citation not checked)"
KIND = "sequence"
TARGET = "answer"
SIZE = 4

from math import factorial

def law(tasks):
    below, orders = tasks.count(max(tasks) - 1), factorial(len(tasks))
    return orders if tasks.count(max(tasks)) > 1 else orders - orders // (below + 1)

def far(rng):
    return tuple(sorted(rng.randint(1, 12) for _ in range(rng.randint(8, 18))))
