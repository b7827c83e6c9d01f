"""Views of a list"""

from itertools import accumulate, combinations

from primitives import (
    Aligned,
    Flags,
    Input,
    Items,
    Letters,
    NumberPairs,
    Numbers,
    Pairs,
    Parameter,
    Subject,
    distinct,
    order,
    reshape,
    runs,
    select,
    word,
)


@order(2, "sorted")
def up(xs: Numbers) -> Numbers:
    """{xs} in ascending order"""
    return sorted(xs)


@order(2, "sorted")
def down(xs: Numbers) -> Numbers:
    """{xs} in descending order"""
    return sorted(xs)[::-1]


@order(3)
def back(xs: Items) -> Items:
    """{xs} reversed"""
    return xs[::-1]


@select(2, "alternate")
def odd_places(xs: Items) -> Items:
    """the 1st, 3rd, ... items of {xs}"""
    return xs[::2]


@select(2, "alternate")
def even_places(xs: Items) -> Items:
    """the 2nd, 4th, ... items of {xs}"""
    return xs[1::2]


@select(2, "alternate")
def odd_from_end(xs: Items) -> Items:
    """the 1st, 3rd, ... items from the end of {xs}"""
    return xs[::-2]


@select(3, "alternate")
def even_from_end(xs: Items) -> Items:
    """the 2nd, 4th, ... items from the end of {xs}"""
    return xs[-2::-2]


@select(3, "rest")
def tail(xs: Items) -> Items:
    """all but the first of {xs}"""
    return xs[1:]


@select(3, "rest")
def front(xs: Items) -> Items:
    """all but the last of {xs}"""
    return xs[:-1]


@select(3)
def inner(xs: Items) -> Items:
    """all but the ends of {xs}"""
    return xs[1:-1]


@select(3, "half")
def first_half(xs: Items) -> Items:
    """the items in the first half of {xs}"""
    return xs[: len(xs) // 2]


@select(3, "half")
def second_half(xs: Items) -> Items:
    """the items in the second half of {xs}"""
    return xs[len(xs) // 2 :]


@select(2)
def centre(xs: Letters) -> Letters:
    """the letters at the exact centre of {xs}"""
    return xs[len(xs) // 2 : (len(xs) + 1) // 2]


@select(3)
def core(xs: Items) -> Items:
    """the middle two or three items of {xs}"""
    return xs[max(len(xs) // 2 - 1, 0) : (len(xs) + 3) // 2]


@select(2, "cut")
def before(xs: Items, k: Parameter) -> Items:
    """the first {k} items of {xs}"""
    return xs[:k]


@select(2, "cut")
def after(xs: Items, k: Parameter) -> Items:
    """all but the first {k} items of {xs}"""
    return xs[k:]


@select(2, "cut")
def ending(xs: Items, k: Parameter) -> Items:
    """the last {k} items of {xs}, from the end"""
    return xs[::-1][:k]


@select(3, "cut")
def beginning(xs: Items, k: Parameter) -> Items:
    """all but the last {k} items of {xs}, from the end"""
    return xs[::-1][k:]


@select(3, "cut")
def beyond(xs: Items, k: Parameter) -> Items:
    """what follows index {k} in {xs}"""
    return xs[k + 1 :]


@select(3)
def strided(xs: Items, k: Parameter) -> Items:
    """the items of {xs} whose place, counted from 1, is a multiple of {k}"""
    return [x for i, x in enumerate(xs) if (i + 1) % k == 0]


@select(1)
def kept(flags: Flags, xs: Subject) -> Subject:
    """the {flags.subject} that {flags}"""
    return [x for flag, x in zip(flags, xs) if flag]


@select(1)
def picked(flags: Flags, xs: Aligned) -> Aligned:
    """the items of {xs} where {flags.subject} {flags}"""
    return [x for flag, x in zip(flags, xs) if flag]


@reshape(1)
def places(flags: Flags) -> Numbers:
    """the indices at which {flags.subject} {flags}"""
    return [i for i, flag in enumerate(flags) if flag]


@reshape(2)
def streaks(flags: Flags) -> Numbers:
    """the lengths of the runs in which {flags.subject} {flags}"""
    return [len(run) for run in runs(flags) if run[0]]


@reshape(3)
def balance(flags: Flags) -> Numbers:
    """the running balances of the {flags.subject} that {flags} against the others"""
    return list(accumulate(1 if flag else -1 for flag in flags))


@reshape(2)
def values(xs: Items) -> Items:
    """the different values in {xs}"""
    return distinct(xs)


@reshape(2)
def counts(xs: Items) -> Numbers:
    """the multiplicities in {xs}"""
    return [len(run) for run in runs(sorted(xs))]


@reshape(3)
def histogram(xs: Numbers) -> Numbers:
    """the counts of 0, 1, 2, ... in {xs}"""
    return [xs.count(x) for x in range(len(xs) + 1)]


@reshape(2)
def lengths(xs: Items) -> Numbers:
    """the run lengths of {xs}"""
    return [len(run) for run in runs(xs)]


@reshape(4)
def heads(xs: Items) -> Items:
    """{xs} with each run cut to one item"""
    return [run[0] for run in runs(xs)]


@reshape(3)
def totals(xs: Numbers) -> Numbers:
    """the running totals of {xs}"""
    return list(accumulate(xs))


@reshape(4, "records")
def highs(xs: Numbers) -> Numbers:
    """the running maxima of {xs}"""
    return [max(xs[: i + 1]) for i in range(len(xs))]


@reshape(4, "records")
def lows(xs: Numbers) -> Numbers:
    """the running minima of {xs}"""
    return [min(xs[: i + 1]) for i in range(len(xs))]


@reshape(2)
def steps(xs: Numbers) -> Numbers:
    """the steps from 0 through {xs}"""
    return [y - x for x, y in zip([0] + xs, xs)]


@reshape(2, "gaps")
def gaps(xs: Numbers) -> Numbers:
    """the empty places before each of {xs}, from place 0"""
    return [y - x - 1 for x, y in zip([-1] + xs, xs)]


@reshape(2, "gaps")
def spaces(xs: Numbers) -> Numbers:
    """the empty places before each of {xs}, from place 1"""
    return [y - x - 1 for x, y in zip([0] + xs, xs)]


@reshape(2)
def columns(xs: Numbers) -> Numbers:
    """the column sums of {xs} written in binary"""
    return [sum(x >> i & 1 for x in xs) for i in range(max(xs).bit_length())]


@reshape(3)
def windows(xs: Numbers, k: Parameter) -> Numbers:
    """the sums of {k} neighbours in {xs}"""
    return [sum(xs[i : i + k]) for i in range(len(xs) - k + 1)]


@reshape(3)
def reduced(xs: Items) -> Items:
    """what is left of {xs} when equal neighbours cancel"""
    stack = xs[:0]
    for i, x in enumerate(xs):
        stack = stack[:-1] if len(stack) > 0 and stack[-1] == x else stack + xs[i : i + 1]
    return stack


@reshape(2, "hooks")
def arms(xs: Numbers) -> Numbers:
    """the arm lengths of the diagonal cells in the Young diagram of {xs}"""
    return [x - i - 1 for i, x in enumerate(sorted(xs)[::-1]) if x > i]


@reshape(2, "hooks")
def legs(xs: Numbers) -> Numbers:
    """the leg lengths of the diagonal cells in the Young diagram of {xs}"""
    return [sum(y > i for y in xs) - i - 1 for i, x in enumerate(sorted(xs)[::-1]) if x > i]


@word(1)
def together(xs: Input, ys: Input) -> Items:
    """{xs} and {ys} together"""
    return xs + ys


@word(1)
def mirrored(xs: Items) -> Pairs:
    """mirrored pairs of {xs}"""
    return [(x, y) for x, y in zip(xs[: len(xs) // 2], xs[::-1])]


@word(1)
def neighbouring(xs: Items) -> Pairs:
    """neighbouring pairs of {xs}"""
    return [(x, y) for x, y in zip(xs, xs[1:])]


@word(1)
def side_by_side(xs: Items, ys: Aligned) -> Pairs:
    """pairs side by side in {xs} and {ys}"""
    return [(x, y) for x, y in zip(xs, ys)]


@word(2)
def indexed(xs: Numbers) -> NumberPairs:
    """(index, item) pairs of {xs}"""
    return [(i, x) for i, x in enumerate(xs)]


@word(2)
def coupled(xs: Items) -> Pairs:
    """pairs (1st, 2nd), (3rd, 4th), ... of {xs}"""
    return [(x, y) for x, y in zip(xs[::2], xs[1::2])]


@word(3)
def opposite(xs: Items) -> Pairs:
    """pairs half the length apart in {xs}"""
    return [(x, y) for x, y in zip(xs, xs[len(xs) // 2 :])]


@word(3)
def apart(xs: Items, k: Parameter) -> Pairs:
    """pairs {k} apart in {xs}"""
    return [(x, y) for x, y in zip(xs, xs[k:])]


@word(3)
def against_sorted(xs: Items) -> Pairs:
    """pairs side by side in {xs} and its sorted order"""
    return [(x, y) for x, y in zip(xs, sorted(xs))]


@word(2)
def all_pairs(xs: Items) -> Pairs:
    """pairs of items of {xs}"""
    return [(x, y) for x, y in combinations(xs, 2)]
