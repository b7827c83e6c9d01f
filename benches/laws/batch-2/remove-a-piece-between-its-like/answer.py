SOURCE = "LeetCode 2038 Remove Colored Pieces (citation not checked)"
KIND = "string"
TARGET = "win"
SIZE = 10

def law(s, turn):
    triples = [s[i : i + 3] for i in range(len(s))]
    return triples.count("AAA") > triples.count("BBB")

def far(rng):
    return "".join("AB"[i % 2] * rng.randint(1, 6) for i in range(rng.randint(6, 30))), 0
