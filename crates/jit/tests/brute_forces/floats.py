"""Floats on the way to an exact answer."""

import math
from fractions import Fraction
from functools import cmp_to_key
from math import ceil, floor, inf, log, log2, log10, sqrt

MOD = int(1e9 + 7)
X = [0.0, 0.5, -2.5, 3.0, 1e16, 1.5e-7, 2.0**70]


def answer(n):
    best = float("inf")
    for k in range(1, 400):
        best = min(best, ceil(n * 100 / k) + int(k**0.5) + floor(log2(k)))
    others = [1, -3, True, 10**30, Fraction(1, 3), 2**53 + 1]
    shown = [
        [(x + y, x - y, x * y, x / y, x // y, x % y, x < y, x == y, y <= x) for x in X[1:] for y in X[1:] + others],
        [(int(x), round(x), round(x, 1), ceil(x), abs(x), bool(x), x.is_integer(), Fraction(x)) for x in X],
        [10**400 / 10**399, (2**53 + 1) / 1, 2**-2, log(10**400), log(8, 2), log10(1000), sqrt(10**20), math.pi],
        [{2: 22}[2.0], 3.0 in {3}, (1.0, 2) in {(1, 2): 0}, {0.5, Fraction(1, 2), 2.0**70, 2**70}, 2.0 in range(3)],
        [-inf < -(10**400), inf - 1, inf == inf, Fraction(n / 7).limit_denominator(50), Fraction("-1.25"), 1e-5, 1e15],
        sorted(range(12), key=cmp_to_key(lambda a, b: a % 3 - b % 3 or b - a)),
    ][n - 1]
    return best, n * (n + 1) / 2, MOD, sum(i * ord(c) for i, c in enumerate(repr(shown))), repr(shown)[:60]


# (13, 1, 1000000007, 1338708495, '[(1.0, 0.0, 0.25, 1.0, 1.0, 0.0, False, True, True), (-2.0, '); (16, 3, 1000000007, 9689931, '[(0, 0, 0.0, 0, 0.0, False, True, Fraction(0, 1)), (0, 0, 0.'); (17, 6, 1000000007, 223041, '[10.0, 9007199254740992.0, 0.25, 921.0340371976182, 3.0, 3.0'); (19, 10, 1000000007, 90609, '[22, True, True, {0.5, 1.1805916207174113e+21}, True]'); (20, 15, 1000000007, 172447, '[True, inf, True, Fraction(5, 7), Fraction(-5, 4), 1e-05, 10'); (21, 21, 1000000007, 32112, '[9, 6, 3, 0, 10, 7, 4, 1, 11, 8, 5, 2]')
