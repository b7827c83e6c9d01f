"""What exported Python may call beyond the law's own support. A program holds only the definitions that it needs."""

from typing import Any, Callable, Sequence

_PACKED: "list[str]" = []


def _unpack(start: int, width: int) -> int:
    number = 0
    for bit in reversed(range(start, start + width)):
        line, place = divmod(bit // 6, 112)
        number = 2 * number + (ord(_PACKED[line][place]) - 48 >> bit % 6 & 1)
    return number


def _inversions(items: "Sequence[Any]") -> int:
    ranks = {item: rank for rank, item in enumerate(sorted(set(items), reverse=True), 1)}
    tree, count = [0] * (len(ranks) + 1), 0  # a Fenwick tree of the items so far
    for item in items:
        i = ranks[item] - 1
        while i > 0:
            count, i = count + tree[i], i & i - 1
        i = ranks[item]
        while i < len(tree):
            tree[i], i = tree[i] + 1, i + (i & -i)
    return count


def _running_maxima(numbers: "Sequence[int]") -> "list[int]":
    from itertools import accumulate

    return [0, *accumulate(numbers, max)]


def _relaxed(graph: "Sequence[Sequence[int]]", start: "Sequence[int]", cost: int) -> "list[int]":
    """Lowers each vertex's value to a neighbour's plus the cost for as long as that helps, in Dijkstra's order."""
    from heapq import heappop, heappush

    if len(graph) != len(start) or cost < 0:
        raise ValueError("a graph does not match its vertices")
    sources: "list[list[int]]" = [[] for _ in graph]
    for v, near in enumerate(graph):
        for w in near:
            sources[w].append(v)
    values, heap = list(start), sorted((value, v) for v, value in enumerate(start))
    while heap:
        value, w = heappop(heap)
        for v in sources[w] if value == values[w] else ():
            if value + cost < values[v]:
                values[v] = value + cost
                heappush(heap, (value + cost, v))
    return values


def _splice(items: "list[Any]", start: int, stop: int, new: "Sequence[Any]") -> "list[Any]":
    """Gives items[:start] + new + items[stop:], in place."""
    start, stop, _ = slice(start, stop).indices(len(items))
    items[start:stop] = [*new, *items[stop:start]]
    return items


def _tabulated() -> "Callable[..., Any]":
    def decorate(function: "Callable[[int], Any]") -> "Callable[[int], Any]":
        table: "list[Any]" = []

        def call(n: int) -> "Any":
            while len(table) <= n:
                table.append(function(len(table)))
            return table[n]

        return call

    return decorate


def _remembered(keys: "list[int]", memories: "list[Any] | None") -> "Callable[..., Any]":
    """Remembers results, and takes up a deep recursion again from halfway down, so that the stack stays short."""

    class TooDeep(Exception):
        pass

    def decorate(function: "Callable[..., Any]") -> "Callable[..., Any]":
        known: "dict[Any, Any]" = {}
        depth = 0
        halfway: "Any" = None
        if memories is not None:
            memories.append(known)

        def call(*arguments: "Any") -> "Any":
            nonlocal depth, halfway
            key = tuple([x if isinstance(x, int) else repr(x) for x in [arguments[i] for i in keys]])
            if key in known:
                return known[key]
            if depth == 100:
                raise TooDeep
            if depth == 50:
                halfway = key, arguments
            pending = {key: arguments}
            while key not in known:
                last = next(reversed(pending))
                depth += 1
                try:
                    known[last] = function(*pending[last])
                    del pending[last]
                except TooDeep:
                    if depth > 1:
                        raise
                    if halfway[0] in pending or len(pending) > 40000:
                        raise RecursionError("the recursion is too deep") from None
                    pending[halfway[0]] = halfway[1]
                finally:
                    depth -= 1
            return known[key]

        return call

    return decorate
