"""Numbers that sum up a list"""

from primitives import (
    Bound,
    Flags,
    Items,
    Kin,
    Nimber,
    Numbers,
    Pairs,
    Parameter,
    Rows,
    bitwise_or,
    first_index,
    fold,
    gcd_of,
    runs,
    word,
    xor,
)


@fold(1)
def length(xs: Items) -> int:
    """the number of {xs.items}"""
    return len(xs)


@fold(1)
def size(pairs: Pairs) -> int:
    """the number of {pairs}"""
    return len(pairs)


@fold(1)
def height(rows: Rows) -> int:
    """the length of {rows}"""
    return len(rows)


@fold(1)
def largest(xs: Numbers) -> int:
    """the largest of {xs}"""
    return max(xs)


@fold(1)
def least(xs: Numbers) -> int:
    """the least of {xs}"""
    return min(xs)


@fold(1)
def total(xs: Numbers) -> int:
    """the sum of {xs}"""
    return sum(xs)


@fold(1)
def nim_sum(xs: Numbers) -> Nimber:
    """the xor of {xs}"""
    return xor(xs)


@fold(3)
def alternating(xs: Numbers) -> int:
    """the alternating sum of {xs}"""
    return sum(xs[::2]) - sum(xs[1::2])


@fold(3)
def greedy_lead(xs: Numbers) -> int:
    """the alternating sum of {xs}, largest first"""
    return sum(sorted(xs)[::-2]) - sum(sorted(xs)[-2::-2])


@fold(3)
def greedy_share(xs: Numbers) -> int:
    """the sum of the 1st, 3rd, ... largest of {xs}"""
    return sum(sorted(xs)[::-2])


@fold(2)
def divisor(xs: Numbers) -> int:
    """the greatest common divisor of {xs}"""
    return gcd_of(xs)


@fold(4)
def bits(xs: Numbers) -> int:
    """the bitwise or of {xs}"""
    return bitwise_or(xs)


@word(3, "mex")
def mex(xs: Numbers) -> int:
    """the least number from 0 up that is not in {xs}"""
    return min(x for x in range(len(xs) + 1) if x not in xs)


@fold(4, "mex")
def missing(xs: Numbers) -> int:
    """the least number from 1 up that is not in {xs}"""
    return min(x for x in range(1, len(xs) + 2) if x not in xs)


@word(4)
def best_stretch(xs: Numbers) -> int:
    """the largest sum of a stretch of {xs}, which may be empty"""
    best = here = 0
    for x in xs:
        here = max(here + x, 0)
        best = max(best, here)
    return best


@word(4)
def longest_rise(xs: Numbers) -> int:
    """the length of the longest increasing subsequence of {xs}"""
    tops = xs[:0]
    for x in xs:
        place = sum(top < x for top in tops)
        tops = tops[:place] + [x] + tops[place + 1 :]
    return len(tops)


@fold(2, "end")
def first(xs: Numbers) -> int:
    """the first of {xs}, or 0"""
    return xs[0] if len(xs) > 0 else 0


@fold(2, "end")
def last(xs: Numbers) -> int:
    """the last of {xs}, or 0"""
    return xs[-1] if len(xs) > 0 else 0


@fold(3, "end")
def second(xs: Numbers) -> int:
    """the second of {xs}, or 0"""
    return xs[1] if len(xs) > 1 else 0


@fold(3, "end")
def last_but_one(xs: Numbers) -> int:
    """the last but one of {xs}, or 0"""
    return xs[-2] if len(xs) > 1 else 0


@fold(3, "middle")
def middle(xs: Numbers) -> int:
    """the middle of {xs}, the later of two, or 0"""
    return xs[len(xs) // 2] if len(xs) > 0 else 0


@fold(3, "middle")
def early_middle(xs: Numbers) -> int:
    """the middle of {xs}, the earlier of two, or 0"""
    return xs[(len(xs) - 1) // 2] if len(xs) > 0 else 0


@fold(2, "at")
def at_index(xs: Numbers, k: Parameter) -> int:
    return xs[k]


@fold(2, "at")
def at_place(xs: Numbers, k: Parameter) -> int:
    return xs[k - 1]


@fold(3)
def from_end(xs: Numbers, k: Parameter) -> int:
    return xs[-k]


@fold(1)
def how_many(flags: Flags) -> int:
    """how many {flags.subject} {flags}"""
    return sum(flags)


@fold(3)
def triples(flags: Flags) -> int:
    """how often three {flags.subject} in a row {flags}"""
    return sum(max(len(run) - 2, 0) for run in runs(flags) if run[0])


@fold(2, "run")
def leading(flags: Flags) -> int:
    """how many {flags.subject} in a row from the start {flags}"""
    return first_index(flags, False)


@fold(3, "run")
def trailing(flags: Flags) -> int:
    """how many {flags.subject} in a row from the end {flags}"""
    return first_index(flags[::-1], False)


@fold(2, "end")
def opens(flags: Flags) -> bool:
    """whether the first of the {flags.subject} is among those that {flags}"""
    return len(flags) > 0 and flags[0]


@fold(2, "end")
def closes(flags: Flags) -> bool:
    """whether the last of the {flags.subject} is among those that {flags}"""
    return len(flags) > 0 and flags[-1]


@fold(1)
def lead(x: int, y: Kin) -> int:
    return x - y


@fold(2)
def smaller(x: int, y: Kin) -> int:
    return min(x, y)


@fold(2)
def larger(x: int, y: Kin) -> int:
    return max(x, y)


@word(1, "small")
def zero() -> Bound:
    return 0


@word(1, "small")
def one() -> Bound:
    return 1


@word(2, "small")
def two() -> Bound:
    return 2
