"""People report one task each in a repeating order. Count the orders in which nobody speaks twice in a row."""
from itertools import combinations_with_replacement, permutations

def answer(tasks):
    count = 0
    for order in permutations(range(len(tasks))):
        speakers = [i for turn in range(max(tasks)) for i in order if tasks[i] > turn]
        count += all(a != b for a, b in zip(speakers, speakers[1:]))
    return count

def positions(size):
    for n in range(2, size + 2):
        yield from combinations_with_replacement(range(1, size + 1), n)
