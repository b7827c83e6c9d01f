"""Backtracking over lists, sets and tuples, some of which are kept and some only read."""

from itertools import combinations, combinations_with_replacement, permutations, product
from math import prod


def answer(n):
    used, path = [False] * n, []

    def place(row, sums, differences):
        if row == n:
            return 1
        ways = 0
        for c in range(n):
            if not used[c] and 20 * (row + c) not in sums and row - c not in differences:
                used[c] = True
                path.append(c)
                ways += place(row + 1, sums | {20 * (row + c)}, differences | {row - c})
                used[path.pop()] = False
        return ways

    kept = [p for p in permutations(range(n), 3) if p[0] > p[2]]
    sliced = [p[1:] for p in product(range(2), "ab", range(n))]
    lazy = [(x for x in c) for c in combinations(range(n), 2)]
    late = [lambda: q[0] for q in combinations_with_replacement(range(n), 2)]
    for last in permutations(range(n)):
        if last[0] == n - 1:
            break
    weight = sum(prod(x + i for i, x in enumerate(r)) for r in permutations(range(n)))
    states = {}
    for i in range(200 * n):
        states[i % 50, -i % 7, 10**18 * (i % 3)] = states.pop((i % 40, 0, 0), 0) + 1
    ends = states.popitem(), next(iter(states)), len(states)
    return place(0, set(), frozenset()), kept[:2], sliced[:2], list(map(sum, lazy))[:3], [f() for f in late][:1], last, weight, ends


# (1, (), (('a', 0), ('b', 0)), (), (0,), (0,), 0, (((49, 4, 1000000000000000000), 2), (1, 6, 1000000000000000000), 191)); (0, (), (('a', 0), ('a', 1)), (1,), (1,), (1, 0), 1, (((49, 0, 0), 1), (1, 6, 1000000000000000000), 383)); (0, ((1, 2, 0), (2, 0, 1)), (('a', 0), ('a', 1)), (1, 2, 3), (2,), (2, 0, 1), 24, (((49, 3, 2000000000000000000), 1), (1, 6, 1000000000000000000), 576)); (2, ((1, 2, 0), (1, 3, 0)), (('a', 0), ('a', 1)), (1, 2, 3), (3,), (3, 0, 1, 2), 916, (((49, 6, 1000000000000000000), 1), (1, 6, 1000000000000000000), 768)); (10, ((1, 2, 0), (1, 3, 0)), (('a', 0), ('a', 1)), (1, 2, 3), (4,), (4, 0, 1, 2, 3), 53520, (((49, 2, 0), 1), (1, 6, 1000000000000000000), 961)); (4, ((1, 2, 0), (1, 3, 0)), (('a', 0), ('a', 1)), (1, 2, 3), (5,), (5, 0, 1, 2, 3, 4), 4490340, (((49, 1, 2000000000000000000), 1), (1, 6, 1000000000000000000), 1009)); (40, ((1, 2, 0), (1, 3, 0)), (('a', 0), ('a', 1)), (1, 2, 3), (6,), (6, 0, 1, 2, 3, 4, 5), 513717120, (((49, 1, 2000000000000000000), 1), (1, 6, 1000000000000000000), 1009))
