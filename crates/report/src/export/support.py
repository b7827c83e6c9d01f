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
    """Remembers results, and works off a deep recursion from its far end so that the stack stays short."""

    class TooDeep(Exception):
        pass

    def decorate(function: "Callable[..., Any]") -> "Callable[..., Any]":
        known: "dict[Any, Any]" = {}
        depth = 0
        if memories is not None:
            memories.append(known)

        def call(*arguments: "Any") -> "Any":
            nonlocal depth
            key = tuple([x if isinstance(x, int) else repr(x) for x in [arguments[i] for i in keys]])
            if key not in known and depth == 100:
                raise TooDeep(key, arguments)
            pending = {key: arguments}
            while key not in known:
                last = next(reversed(pending))
                depth += 1
                try:
                    known[last] = function(*pending[last])
                    del pending[last]
                except TooDeep as deep:
                    if depth > 1:
                        raise
                    if deep.args[0] in pending or len(pending) > 20000:
                        raise RecursionError("the recursion is too deep") from None
                    pending[deep.args[0]] = deep.args[1]
                finally:
                    depth -= 1
            return known[key]

        return call

    return decorate
