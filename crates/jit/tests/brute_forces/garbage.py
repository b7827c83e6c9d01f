"""Far more is allocated than fits, while values wait in every kind of place."""

from collections import Counter, deque
from fractions import Fraction
from functools import cache, reduce
from itertools import permutations, product


def junk(k):
    return len([(i, str(i)) for i in range(k)])


def deep(k):
    mine = [k, (k, str(k))]
    return junk(3000) if k == 0 else deep(k - 1) + junk(2) + int(mine[1][1]) - mine[0]


def pairs(k):
    for i in range(k):
        row = (i, [i] * 3)
        junk(40)
        yield row[1][0] + row[0]


@cache
def word(k):
    return "" if k == 0 else (word(k - 1) + str(k % 7))[-30:]


def answer(n):
    tails = sorted(range(300 * n), key=lambda i: (junk(30), str(i)[::-1]))[-3:]
    queue, seen = deque([(0, 0)]), {(0, 0): "start"}
    while queue:
        x, y = queue.popleft()
        for step in ((x + 1, y), (x, y - 1)):
            if step not in seen and step[0] - step[1] < 40 * n + junk(5):
                seen[step] = seen[x, y][1:] + str(x)[-1]
                queue.append(step)
    cycles = Counter(sum(p[i] == i for i in range(len(p))) for p in permutations(range(n + 5)))
    crossed = list(product(pairs(200), pairs(9), (junk(9000),)))[-1]
    harmonic = reduce(lambda total, k: total + Fraction(junk(50), k), range(1, 300), 0)
    return tails, seen[20, -20], cycles[0], crossed, deep(8000 * n), word(500 * n), harmonic.denominator % 1009


# ((99, 199, 299), '00000', 265, (398, 16, 9000), 19000, '234560123456012345601234560123', 560); ((399, 499, 599), '00000', 1854, (398, 16, 9000), 35000, '560123456012345601234560123456', 560)
