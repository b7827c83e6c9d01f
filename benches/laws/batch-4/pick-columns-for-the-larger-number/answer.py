SOURCE = "Codeforces 299C Weird Game (citation not checked)"
KIND = "string"
TARGET = "score"
SIZE = 4

def law(mine, theirs):
    return sum(sorted(int(a) + int(b) for a, b in zip(mine, theirs))[::-2]) - theirs.count("1")

def far(rng):
    n = rng.randint(12, 60)
    return tuple("".join(rng.choices("01", k=n)) for _ in "ab")
