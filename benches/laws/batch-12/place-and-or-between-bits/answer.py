SOURCE = "Codeforces 2030C (citation not checked)"
KIND = "sequence"
TARGET = "win"
SIZE = 7

def law(bits):
    return "11" in f"1{bits}1"

def far(rng):
    return "".join(rng.choice(("0", "0", "10", "10", "10", "010") * 3 + ("1",)) for _ in range(rng.randint(6, 25)))
