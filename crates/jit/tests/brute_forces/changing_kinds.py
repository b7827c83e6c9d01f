"""Each guess fails in its turn: by overflow, by a negative index, and by another kind of item."""

from fractions import Fraction

MOD = 10**9 + 7


def count(ways, first):
    for part in range(1, 30):
        for s in range(first + part, len(ways)):
            ways[s] = ways[s] * 3 + ways[s - part]
    return ways[-1]


def residues(n):
    row = [MOD - 1] * 50 + [5 * MOD * (n > 3)]
    for _ in range(20):
        for i in range(50, -(n > 4), -1):
            row[i] = (row[i] - row[i - 1]) % MOD
    return row[0], row[50], sum((k - 9 * n) // 7 + (k - 9 * n) % (40 - 9 * n) for k in range(20, 400))


def grid(n):
    best = [[0] * 40 for _ in range(40)]
    if n == 6:
        best[5] = best[4]
    for i in range(1, 40):
        for j in range(1, 40):
            best[i][j] = max(best[i - 1][j], best[i][j - 1], best[i - 1][j - 1] + i * j % 5)
    return best[-1][-1]


def answer(n):
    start = [1] + [0] * (5 * n) if n < 7 else [Fraction(1, 2), True] + [0] * 9
    items = [list(range(99)), tuple(range(99)), "ab" * 50][n // 3 % 3]
    same = sum(items[i] == items[i - 2] for i in range(2, 99))
    return count(start, -(n == 5)), residues(n), grid(n), same, max(x for x in items), min((x for x in ()), default=n)


# (229, (1000000006, 1, 16417), 94, 0, 98, 1); (377122, (1000000006, 1, 14187), 94, 0, 98, 2); (407622766, (1000000006, 1, 12028), 94, 0, 98, 3); (391746308161, (1000000006, 1, 9825), 94, 0, 98, 4); (16244414095855476, (999999986, 1, 8007), 94, 0, 98, 5); (78403807858345393, (999999986, 1, 5811), 94, 97, 'b', 6); (1242299, (999999986, 1, 3568), 94, 97, 'b', 7); (1242299, (999999986, 1, 1439), 94, 97, 'b', 8)
