SOURCE = "Codeforces 1738C Even Number Addicts (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 9

def law(numbers, parity, turn):
    odd = sum(x % 2 for x in numbers)
    return odd % 4 in (0, 3) or odd % 4 == 1 and (len(numbers) - odd) % 2 == 1

def far(rng):
    return tuple(sorted(rng.randint(1, 10**9) for _ in range(rng.randint(15, 100)))), 0, 0
