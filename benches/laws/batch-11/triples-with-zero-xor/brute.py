"""Keep appending the least triple of unused numbers whose xor is 0. Give item n."""

def answer(n):
    row, used, a = [], set(), 1
    while len(row) < n:
        while a in used:
            a += 1
        b = a + 1
        while b in used or a ^ b in used:
            b += 1
        row += [a, b, a ^ b]
        used.update((a, b, a ^ b))
    return row[n - 1]
