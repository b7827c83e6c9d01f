SOURCE = "AtCoder ARC 148 D (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 3

def law(numbers, m):
    single = {x for x in numbers if numbers.count(x) % 2}
    return bool(single) and (m % 2 == 1 or len(single) % 4 != 0 or any((x + m // 2) % m not in single for x in single))

def far(rng):
    m, numbers = rng.randint(10, 1000), []
    for _ in range(rng.randint(5, 20)):
        numbers += [x := rng.randrange(m), (x + rng.choice((0, m // 2) * 15 + (1,))) % m]
    return tuple(sorted(numbers)), m
