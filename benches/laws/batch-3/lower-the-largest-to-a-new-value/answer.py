SOURCE = "AtCoder ARC137 C Distinct Numbers (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 10

def law(numbers):
    return numbers[-1] - numbers[-2] > 1 or (numbers[-1] - len(numbers)) % 2 == 0

def far(rng):
    numbers = sorted(rng.sample(range(10**9), rng.randint(3, 40)))
    return tuple(numbers + [numbers[-1] + rng.choice((1, 1, 1, 2, 100))])
