"""The largest product of different positive integers that add up to n."""

def best(n, least):
    return max([n] + [part * best(n - part, part + 1) for part in range(least, (n + 1) // 2)])

def answer(n):
    return best(n, 1)
