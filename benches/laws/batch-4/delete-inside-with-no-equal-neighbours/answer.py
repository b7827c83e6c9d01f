SOURCE = "AtCoder ABC048 D An Ordinary Game (citation not checked)"
KIND = "string"
TARGET = "win"
SIZE = 7

def law(s):
    return (len(s) + (s[0] == s[-1])) % 2 == 1

def far(rng):
    s = rng.choice("abcd")
    for _ in range(rng.randint(10, 60)):
        s += rng.choice("abcd".replace(s[-1], ""))
    return s
