"""Count the words of length n over 0..k that hold both 0 and k."""
from itertools import product

def answer(n, k):
    return sum(0 in word and k in word for word in product(range(k + 1), repeat=n))
