"""Join all permutations of 1..n in order, and count the windows of length n whose sum is that of a permutation."""
from itertools import permutations

def answer(n):
    row = [x for p in permutations(range(1, n + 1)) for x in p]
    return sum(sum(row[i : i + n]) == n * (n + 1) // 2 for i in range(len(row) - n + 1))
