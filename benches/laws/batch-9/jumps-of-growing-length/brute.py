"""The fewest jumps from 0 to x, where jump k goes k forward or 1 back."""

def answer(x):
    places, k = {0}, 0
    while x not in places:
        k += 1
        places = {p + step for p in places for step in (k, -1)}
    return k
