SOURCE = "Codeforces 549C, by counts (citation not checked)"
KIND = "integers"
TARGET = "win"
SIZE = 12

def law(odd, even, k):
    turns = odd + even - k
    if turns == 0:
        return odd % 2 == 1
    if turns % 2:
        return not (turns // 2 >= odd or turns // 2 >= even and k % 2 == 0)
    return turns // 2 >= even and k % 2 == 1

def far(rng):
    odd, even = rng.randint(1, 10**5), rng.randint(1, 10**5)
    return odd, even, rng.choice((odd + even, rng.randint(1, odd + even), max(1, abs(odd - even) + rng.randint(-2, 2))))
