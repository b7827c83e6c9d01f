SOURCE = "Codeforces 276B Little Girl and Game (citation not checked)"
KIND = "string"
TARGET = "win"
SIZE = 7

def law(s):
    odd = sum(s.count(c) % 2 for c in set(s))
    return odd == 0 or odd % 2 == 1

def far(rng):
    letters = rng.choices("abcdefgh", k=rng.randint(10, 60))
    return "".join(sorted(letters * rng.choice((1, 1, 2))))
