SOURCE = "Codeforces 1728D (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 8

def law(row):
    while row and row[0] == row[-1]:
        row = row[1:-1]
    return row[::2] != row[1::2]

def far(rng):
    ends = "".join(rng.choice("abc") for _ in range(rng.randint(0, 15)))
    middle = "".join(rng.choice(("aa", "bb", "cc") * 6 + ("ab", "ca")) for _ in range(rng.randint(3, 12)))
    return ends + middle + ends[::-1]
