import math, itertools, operator, string, copy, heapq
from math import gcd, lcm, isqrt, comb, perm, factorial, prod
from itertools import *
from fractions import Fraction
from functools import reduce, cache, lru_cache, partial
from operator import xor, itemgetter
from collections import Counter, defaultdict, deque
from bisect import bisect, bisect_left, bisect_right, insort, insort_left

N = [-7, -2, -1, 0, 1, 2, 3, 8, True, False]
BOUNDS = [None, -9, -2, 0, 1, 3, 9]
WORDS = ["", "a", "abcab", " a  b c ", "甲乙a甲", "Ab1", "12", "-5", "a,b,,c"]
SETS = [set(), {1}, {1, 2, 9}, {8, 0, 16, 3}, frozenset([2, 1])]
MEMO = {0: 0, 1: 1}
SIEVE = [True] * 30
for p in range(2, 30):
    SIEVE[p * p :: p] = [False] * len(SIEVE[p * p :: p])


def after(value, change):
    return change(value), value


def same(value):
    return [value][0]


def fib(n):
    if n not in MEMO:
        MEMO[n] = fib(n - 1) + fib(n - 2)
    return MEMO[n]


@cache
def paths(a, b=2):
    return 1 if a == 0 or b == 0 else paths(a - 1, b) + paths(a, b - 1)


@lru_cache(maxsize=None)
def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


def spread(a, b=2, *rest, scale=1):
    return a * scale, b, rest


def naturals():
    n = 0
    while True:
        yield n
        n += 1


def partitions(total, least=1):
    if total == 0:
        yield ()
    for first in range(least, total + 1):
        yield from ((first, *rest) for rest in partitions(total - first, first))


def adder(n):
    def add(m):
        nonlocal n
        n += m
        return n

    return add


ADD_THREE = (lambda n: lambda m: n + m)(3)


def late_binding():
    return [f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]]


def lazily():
    items = [1, 2]
    scale = 1
    lazy = (x * scale for x in items)
    scale = 10
    items.append(3)
    return list(lazy), list(lazy)


def loops(n):
    out = []
    for i in range(n):
        if i == 1:
            continue
        if i == 4:
            break
        out.append(i)
    else:
        out.append("for")
    while n:
        n -= 1
        if n == 5:
            break
    else:
        out.append("while")
    return out


def last_of(items):
    for item in items:
        pass
    return item


def deleted():
    x = 1
    del x
    return x


def retyped(n):
    x = 0
    for _ in range(n):
        x, y = (x,), x
    return x


def unpacking(items):
    first, *middle, last = items
    (a, b), [c] = (first, last), middle[:1]
    a, b = b, a
    x = y = [c]
    x += (a,)
    y *= 2
    x[0], x[-1] = x[-1], x[0]
    x[1] += b
    return x, y is x, middle


def sliced(start, stop, step):
    a, b = list(range(6)), list(range(6))
    del a[start:stop:step]
    b[start:stop:step] = ["x"] * (len(b[start:stop:step]) if step else 2)
    return a, b


def growing():
    queue = [1]
    for x in queue:
        if x < 9:
            queue += [2 * x, 2 * x + 1]
    return queue


def in_place(a, b):
    out = []
    for i in range(4):
        s = t = set(a)
        if i == 0:
            s |= b
        elif i == 1:
            s &= b
        elif i == 2:
            s -= b
        else:
            s ^= b
        out.append(t)
    return out


def tallies(text):
    counts, places = {}, defaultdict(list)
    for i, c in enumerate(text, 1):
        counts[c] = counts.get(c, 0) + 1
        places[c].append(i)
    del counts[text[0]]
    counts[text[0]] = 0
    counts |= {"z": 1}
    return counts, dict(places)


def running(d):
    for key, value in d.items():
        if key + 1 in d.keys():
            d[key + 1] += value
    return d


def churn():
    s = set()
    for i in range(300):
        s.add(i * i * 7919 % 1009 - 300)
        s.discard(i * 31 % 1009)
    return s.pop(), s.pop(), s


def heapsort(items):
    items = list(items)
    heapq.heapify(items)
    heapq.heappush(items, 4)
    return items[:], [heapq.heappop(items) for _ in range(len(items))]


def queued():
    q = deque([1, 2, 3])
    q.append(q.popleft())
    q.appendleft(7)
    q.extendleft([8, 9])
    q.rotate(-2)
    return list(q)


def mutual(n):
    def even(k):
        return k == 0 or odd(k - 1)

    def odd(k):
        return k != 0 and even(k - 1)

    return even(n), odd(n)


def annotated(n: int) -> "tuple[int, ...]":
    total: int = 0
    assert n > 0, "positive"
    if n > 5:
        raise ValueError("large")
    return (total, n)


def changed_midway(n):
    a = [n, 5]
    return a + [0] + [a.pop()], sum((x for x in a), a.pop()), a


def late_default():
    a = [1, 2, 3]
    return max((x for x in a), default=a.pop()), next((x for x in a if x > 1), a.pop())


def shared_rows():
    row = [0]
    grid = copy.deepcopy([row, row, {"k": row}])
    grid[0].append(1)
    return grid, row


def growing_set():
    s = {1, 2}
    for x in s:
        s.add(x + 10)
    return s


def counter_in_place(a, b):
    out = []
    for i in range(4):
        c = Counter(a)
        if i == 0:
            c |= b
        elif i == 1:
            c += b
        elif i == 2:
            c -= b
        else:
            c &= Counter(b)
        out.append(c)
    return out


def cleared():
    scale = 1

    @cache
    def f(n):
        return n * scale

    first = f(2)
    scale = 5
    stale = f(2)
    f.cache_clear()
    return first, stale, f(2)


def halved(x):
    items = [x]
    items[0] /= 2
    x /= 3
    return items, x


NESTED = {k: [k - 1, {k, 8, 16}, (k, [])] for k in range(2)}
DATA = {1: [0, {25, 1, 4, 9, 16}], 2: frozenset([3, N[0]]), 3: same(2) * 4}
DATA[4] = "ab".upper()
