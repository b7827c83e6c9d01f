SOURCE = "Codeforces 1398B Substring Removal Game (citation not checked)"
KIND = "string"
TARGET = "score"
SIZE = 10

def law(s):
    runs = sorted(map(len, s.split("0")), reverse=True)
    return sum(runs[::2]) - sum(runs[1::2])

def far(rng):
    return "".join(rng.choice("0111") for _ in range(rng.randint(20, 100)))
