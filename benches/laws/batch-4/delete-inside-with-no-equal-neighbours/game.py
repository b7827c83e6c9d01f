"""Delete a letter other than the first and the last, so that no two neighbours are equal."""

def moves(s):
    for i in range(1, len(s) - 1):
        if s[i - 1] != s[i + 1]:
            yield s[:i] + s[i + 1 :]

def positions(size):
    words = ["a", "b", "c", "d"]
    for n in range(2, size + 1):
        words = [word + c for word in words for c in "abcd" if c != word[-1]]
        if n >= 3:
            yield from words
