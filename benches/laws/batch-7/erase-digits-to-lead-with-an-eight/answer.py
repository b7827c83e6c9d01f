SOURCE = "Codeforces 1155B, with the length as a parameter (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 9

def law(digits, k):
    return digits[: len(digits) - k + 1].count("8") > (len(digits) - k) // 2

def far(rng):
    k = rng.randint(1, 20)
    return "".join(rng.choice("08") for _ in range(k + 2 * rng.randint(5, 40))), k
