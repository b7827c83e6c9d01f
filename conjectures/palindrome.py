"""The score follows from the mirrored pairs and the middle."""


def claim(s, score):
    pairs = [s[i] + s[-1 - i] for i in range(len(s) // 2)]
    x = sum(pair[0] != pair[1] for pair in pairs)
    if len(s) % 2 == 0 or s[len(s) // 2] == "1":
        return score == (x if x else -2)
    return score == (x + 1 if "00" in pairs else x - 1)
