"""Ways of writing a law that are quadratic as they stand, or deeper than a stack.

Each function whose name begins with `law_` is exported and held against the evaluator.
"""


def digest(xs: "list") -> int:
    return sum((x % 1009 + 1) * (i + 1) for i, x in enumerate(xs))


def law_mex(xs: "list") -> int:
    return min(x for x in range(len(xs) + 1) if x not in xs)


def law_counts_and_places(xs: "list") -> int:
    return digest([xs.count(x) + 7 * first_index(xs, x + 1) for x in xs])


def law_ranks(xs: "list") -> int:
    return digest([sum(y > x for y in xs) + any(y == x - 2 for y in xs) + all(y <= x for y in xs) for x in xs])


def law_windows(xs: "list", k: int) -> int:
    return digest([sum(xs[i : i + k]) for i in range(len(xs))])


def law_records(xs: "list", k: int) -> int:
    return digest([max(xs[: i + k]) - 3 * min(xs[i:]) + 5 * min(xs[:i]) for i in range(len(xs))])


def law_inversions(xs: "list") -> int:
    return sum(x > y for x, y in combinations(xs, 2)) + 3 * sum(y % 3 == x % 3 for x, y in combinations(xs, 2))


def law_sums_over_pairs(xs: "list") -> int:
    gaps = sum(abs(x - y) + 2 * x - y + min(x, y) - max(y, x) for x, y in combinations(xs, 2))
    return gaps + sum((x % 9) * (y % 9) for x, y in combinations(xs, 2))


def law_xors_over_pairs(xs: "list") -> int:
    gaps = xor(abs(x - y) - 1 for x, y in combinations(xs, 2)) ^ xor(y - x for x, y in combinations(xs, 2))
    return gaps + 3 * xor(x % 7 - y % 7 - 1 for x, y in combinations(xs, 2))


def replaced(xs: "list", i: int, x: int) -> "list":
    xs[i] = x
    return xs


def totals(xs: "list") -> int:
    return sum(xs) % 5 + 5 * (xor(xs) % 5) + 25 * len(distinct(xs)) + len(xs)


def law_first_moves(xs: "list") -> int:
    return digest([totals(sorted(replaced(xs, i, xs[i] - i % 2))) for i in range(len(xs))])


def law_longest_rise(xs: "list") -> int:
    tops = xs[:0]
    for x in xs:
        place = sum(top < x for top in tops)
        tops = tops[:place] + [x] + tops[place + 1 :]
    return len(tops)


def cancelled(s: "str") -> "str":
    stack = s[:0]
    for i, x in enumerate(s):
        stack = stack[:-1] if len(stack) > 0 and stack[-1] == x else stack + s[i : i + 1]
    return stack


def law_cancelling(s: "str") -> int:
    return len(cancelled(s)) + 5 * cancelled(s).count("1")


def law_two_lists(xs: "list", k: int) -> int:
    kept, totals = xs, [0]
    for x in xs:
        kept, totals = kept[: x % 5 - 2] + [totals[-1] % 7] + kept[k % 3 :], totals + [len(kept) + x % 4]
    return digest(kept) + digest(totals)


def depth(parent: "list", v: int) -> int:
    return 0 if parent[v] < 0 else depth(parent, parent[v]) + 1


def weight(parent: "list", v: int) -> int:
    return 1 + sum(weight(parent, child) for child, above in enumerate(parent) if above == v)


def is_matched(parent: "list", v: int) -> bool:
    return any(not is_matched(parent, child) for child, above in enumerate(parent) if above == v)


def tree_of(xs: "list") -> "list":
    return [-1 if i == 0 else max(i - 1 - x % 3, 0) for i, x in enumerate(xs)]


def depths(parent: "list") -> "list":
    return [depth(parent, v) for v in range(len(parent))]


def law_depths(xs: "list") -> int:
    return digest(depths(tree_of(xs)))


def law_subtrees(xs: "list") -> int:
    return digest([weight(tree_of(xs), v) + is_matched(tree_of(xs), v) for v in range(len(xs))])


def relax(graph: "rows", best: "list", step: int) -> "list":
    before = best[:0]
    while before != best:
        before, best = best, [min([x] + [best[v] + step for v in near]) for x, near in zip(best, graph)]
    return best


def unrooted(parent: "list") -> "rows":
    return [[w for w, above in enumerate(parent) if above == v or w == parent[v]] for v in range(len(parent))]


def graph_of(edges: "rows", n: int) -> "rows":
    return [[x + y - v for x, y in edges if x == v or y == v] for v in range(n)]


def law_distances(xs: "list") -> int:
    return digest(relax(unrooted(tree_of(xs)), [len(xs) * (v > 0) for v in range(len(xs))], 1))


def law_components(xs: "list") -> int:
    edges = [[i, x % len(xs)] for i, x in enumerate(xs) if x % 4 > 0]
    return digest(relax(graph_of(edges, len(xs)), list(range(len(xs))), 0))
