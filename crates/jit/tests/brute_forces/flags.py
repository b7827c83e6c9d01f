"""Tests of several flags, of which Python does not read the later ones."""

def answer(n):
    size = 300 * n
    full, odd = [True] * size, [i % 2 for i in range(size)]
    inside = [i + 1 < size for i in range(size)]
    mixed = [i % 3 if n < 4 else [(), "", (0,), None][i % 4] for i in range(size)]
    count = 0
    for i in range(size):
        if full[i] and not odd[i] and mixed[i]:
            count += 1
        if inside[i] and odd[i + 1]:
            count += 10
        if not (odd[i] or odd[i - n]):
            count += 100
    return count

# 1600; 33200; 4800; 66300; 7875; 99450
