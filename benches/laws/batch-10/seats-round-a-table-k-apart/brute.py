"""Count the ways to choose m + 1 of n seats in a ring, with at least k empty ones between neighbours."""
from itertools import combinations

def answer(n, m, k):
    ways = combinations(range(n), m + 1)
    return sum(all((seats[i] - seats[i - 1]) % n > k for i in range(m + 1)) for seats in ways)
