"""Who can reorder the letters into a palindrome wins. Otherwise delete a letter."""
from itertools import combinations_with_replacement

def can_reorder(s):
    return sum(s.count(c) % 2 for c in set(s)) <= 1

def moves(s):
    if not can_reorder(s):
        for i in range(len(s)):
            yield s[:i] + s[i + 1 :]

def ending(s):
    return 1

def positions(size):
    for n in range(1, size + 1):
        for letters in combinations_with_replacement("abcdefgh"[:size], n):
            yield "".join(letters)
