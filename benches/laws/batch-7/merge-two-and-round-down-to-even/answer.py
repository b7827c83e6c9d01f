SOURCE = "Codeforces 1916C (citation not checked)"
KIND = "sorted"
TARGET = "score"
SIZE = 5

def law(numbers):
    odd = sum(x % 2 for x in numbers)
    return sum(numbers) - odd // 3 - (odd % 3 == 1 and len(numbers) > 1)

def far(rng):
    return tuple(sorted(rng.randint(1, 10**9) for _ in range(rng.randint(1, 60))))
