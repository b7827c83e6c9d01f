"""Writing out functions with everything that they use."""

from __future__ import annotations

import ast
import builtins
import functools
import inspect
import numbers
import sys
import sysconfig
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .._native import Error
from .definition import Definition, first_line
from .listing import Listing, Piece, Place

# A game file gives these names a meaning, which a helper that happens to have one must not acquire.
ROLES = {
    "moves",
    "left_moves",
    "right_moves",
    "answer",
    "positions",
    "start",
    "ending",
    "PLAY",
    "FEATURES",
    "IMPARTIAL",
}

# Values that share their parts can be far longer as text than in memory.
MOST_ITEMS = 2_000_000

CACHED = type(functools.cache(len))


class Unusable(Exception):
    """A value that a game file cannot hold. The message completes "it holds ..."."""


def write_rules(
    functions: Mapping[str, object],
    settings: Mapping[str, object],
    features: Sequence[object],
    helpers: Sequence[object],
) -> Listing:
    """A game file with each of `functions` and `settings` under its key. The first function gives the title."""
    for role, function in [*functions.items(), *(("a feature or a helper", each) for each in [*features, *helpers])]:
        if plain(function) is None:
            raise Error(f"{role} must be a function written with def or lambda, and not {type(function).__name__}")
    writer = Writer()
    writer.names.update({(role, id(function)): role for role, function in functions.items()})
    try:
        for role, function in functions.items():
            writer.define(role, function)
        for helper in helpers:
            writer.literal(helper, None)
        for name, value in {**settings, "FEATURES": tuple(features) or None}.items():
            if value is not None:
                writer.constants.append(Piece(f"{name} = {writer.literal(value, None)}\n"))
    except RecursionError:
        raise Error("the rules' helpers or constants nest too deeply") from None
    except Unusable as what:
        raise Error(f"a setting of the rules holds {what}") from None
    role, main = next(iter(functions.items()))
    title = own_name(main)
    if title in ROLES or title == "anonymous":
        title = "function" if role == "answer" else "game"
    docstring = inspect.getdoc(main)
    opening = [Piece(f"{docstring!r}\n"), Piece("\n")] if docstring else []
    return Listing(f"{title}.py", [*opening, *writer.imports, *writer.functions, *writer.constants])


def literal(value: object, name: str) -> str:
    """An expression for a value that needs no other statement."""
    writer = Writer()
    try:
        text = writer.literal(value, None)
    except (Unusable, RecursionError) as what:
        raise Error(f"`{name}` holds {what if isinstance(what, Unusable) else 'itself, or nests too deeply'}") from None
    if writer.functions:
        raise Error(f"`{name}` holds a function, and only a constant can be replaced")
    return text


def plain(value: object) -> FunctionType | None:
    value = value.__wrapped__ if isinstance(value, CACHED) else value
    return value if isinstance(value, FunctionType) else None


def own_name(value: object) -> str:
    name = getattr(value, "__name__", "")
    return name if isinstance(name, str) and name.isidentifier() else "anonymous"


def is_standard(module: ModuleType) -> bool:
    if module.__name__ in sys.builtin_module_names:
        return True
    path = Path(getattr(module, "__file__", None) or "")
    homes = {Path(sysconfig.get_path("stdlib")), Path(sys.base_exec_prefix, "DLLs")}
    return not homes.isdisjoint(path.parents) and {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def standard_home(value: object) -> str | None:
    """The module of Python's own that has this very function or class under its name."""
    home = getattr(value, "__module__", None)
    # `reduce` says that it is from `_functools`.
    module = sys.modules.get(home.lstrip("_")) if isinstance(home, str) else None
    if module and is_standard(module) and getattr(module, own_name(value), None) is value:
        return module.__name__
    return None


class Writer:
    """The top level of a game file. Each value keeps the user's name for it, unless another value has that name."""

    def __init__(self) -> None:
        self.imports: list[Piece] = []
        self.functions: list[Piece] = []
        self.constants: list[Piece] = []
        self.names: dict[tuple[str, int], str] = {}
        # An `id` stands for a value only while the value lives.
        self.kept: list[object] = []
        self.items = 0

    def name(self, wanted: str, value: Any, place: Place | None) -> str:
        """The name under which the file has this value. `place` is where the user's code mentions it."""
        if (wanted, id(value)) in self.names:
            return self.names[wanted, id(value)]
        if hasattr(builtins, wanted) and getattr(builtins, wanted) is value:
            return wanted
        name, count = wanted, 1
        while name in self.names.values() or name in ROLES or hasattr(builtins, name):
            count += 1
            name = f"{wanted}__{count}"
        self.names[wanted, id(value)] = name
        self.kept.append(value)
        alias = "" if name == own_name(value) else f" as {name}"
        if isinstance(value, ModuleType) and is_standard(value):
            self.imports.append(Piece(f"import {value.__name__}{alias}\n", place))
        elif standard_home(value) not in (None, "builtins"):
            self.imports.append(Piece(f"from {standard_home(value)} import {own_name(value)}{alias}\n", place))
        elif plain(value):
            self.define(name, value)
        else:
            self.constants.append(Piece(f"{name} = {self.literal(value, place)}\n", place))
        return name

    def literal(self, value: Any, place: Place | None) -> str:
        self.items += 1
        if self.items > MOST_ITEMS:
            raise Unusable(f"more than {MOST_ITEMS:,} items")

        def listed(items: Any) -> str:
            return ", ".join(self.literal(item, place) for item in items)

        def call(function: object, *arguments: str) -> str:
            return f"{self.literal(function, place)}({', '.join(arguments)})"

        if value is None or type(value) in (bool, str, range):
            return repr(value)
        if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            return self.literal(value.item(), place)
        if isinstance(value, numbers.Integral):
            # Python refuses to write thousands of digits in decimal.
            return hex(int(value)) if int(value).bit_length() > 2000 else repr(int(value))
        if isinstance(value, numbers.Rational):
            return call(type(value), listed([value.numerator, value.denominator]))
        if type(value) is float:
            return f"float('{value}')" if "n" in repr(value) else repr(value)
        if type(value) is tuple:
            return f"({listed(value)}{',' * (len(value) == 1)})"
        if type(value) is list:
            return f"[{listed(value)}]"
        if type(value) is set and value:
            return f"{{{listed(value)}}}"
        if type(value) in (set, frozenset) or (type(value) is deque and value.maxlen is None):
            return call(type(value), f"[{listed(value)}]")
        if type(value) in (dict, Counter, defaultdict):
            pairs = ", ".join(f"{listed([key])}: {listed([item])}" for key, item in value.items())
            factory = [listed([value.default_factory])] if type(value) is defaultdict else []
            return f"{{{pairs}}}" if type(value) is dict else call(type(value), *factory, f"{{{pairs}}}")
        if standard_home(value) == "builtins":
            return own_name(value)
        if standard_home(value) or plain(value):
            return self.name(own_name(value), value, place)
        raise Unusable(f"an object of the type {type(value).__name__}")

    def define(self, name: str, value: object) -> None:
        """Writes the function after those that it uses. Its annotations are dropped, and its defaults are values."""
        function = plain(value)
        assert function is not None
        source = Definition(function)
        here = source.start(source.node)
        pieces = [Piece("\n")]
        if value is not function:
            pieces.append(Piece(f"@{self.name('cache', functools.cache, here)}\n", here))
        pieces += [Piece(f"def {name}(", here), *self.parameters(source), Piece("):\n", here)]
        first = source.body[0]
        start, end = source.start(first), source.end(source.body[-1])
        if isinstance(source.node, ast.Lambda):
            opening, closing = "    return (", ")\n"
        elif source.file.lines[start.line - 1][: start.column].strip():
            opening, closing = "    ", "\n"
        else:
            opening, closing, start = "", "\n", Place(source.file, first_line(first), 0)
        pieces.append(Piece(opening, start))
        for node, text in sorted(self.renamed(source), key=lambda edit: (edit[0].lineno, edit[0].col_offset)):
            pieces += [*source.between(start, source.start(node)), Piece(text, source.start(node))]
            start = source.end(node)
        self.functions += [*pieces, *source.between(start, end), Piece(closing, end)]

    def parameters(self, source: Definition) -> Iterator[Piece]:
        nodes = source.node.args
        function = source.function
        positional = [*nodes.posonlyargs, *nodes.args]
        defaults = dict(zip((node.arg for node in reversed(positional)), reversed(function.__defaults__ or ())))
        defaults.update(function.__kwdefaults__ or {})
        marked = [("", node) for node in positional]
        marked += [("*", nodes.vararg)] if nodes.vararg else []
        marked += [("" if i or nodes.vararg else "*, ", node) for i, node in enumerate(nodes.kwonlyargs)]
        marked += [("**", nodes.kwarg)] if nodes.kwarg else []
        for number, (mark, node) in enumerate(marked):
            place, text = source.start(node), f"{mark}{node.arg}"
            if node.arg in defaults:
                text += "=" + self.explained(node.arg, place, self.literal, defaults[node.arg])
            yield Piece(", " * bool(number) + text, place)

    def renamed(self, source: Definition) -> Iterator[tuple[ast.expr | ast.arg, str]]:
        """Adds what the function uses to the file, and gives the names that must be spelt otherwise there."""
        values = source.outer_values()
        done: set[ast.AST] = set()
        for node in source.nodes():
            if node in done or not isinstance(node, (ast.Name, ast.Attribute, ast.arg)):
                continue
            path = [node.arg] if isinstance(node, ast.arg) else dotted(node)
            if not path or path[0] not in values:
                continue
            # The file has no modules of the user's, so `rules.mex` becomes `rules_mex`.
            value = values[path[0]]
            for attribute in path[1:]:
                if not isinstance(value, ModuleType) or is_standard(value) or not hasattr(value, attribute):
                    break
                value = getattr(value, attribute)
            else:
                done.update(ast.walk(node))
                place = source.start(node)
                name = self.explained(".".join(path), place, functools.partial(self.name, "_".join(path)), value)
                if [name] != path:
                    yield node, name

    def explained(self, name: str, place: Place, write: Callable[[Any, Place], str], value: object) -> str:
        try:
            return write(value, place)
        except Unusable as what:
            advice = "rules may use numbers, strings, collections of them, and functions written in the same Python"
            raise place.error(f"`{name}` holds {what}, which rules cannot use", len(name), advice) from None


def dotted(node: ast.expr) -> list[str]:
    """The names in `a.b.c`, or none for any other expression."""
    if isinstance(node, ast.Attribute):
        start = dotted(node.value)
        return start and [*start, node.attr]
    return [node.id] if isinstance(node, ast.Name) else []
