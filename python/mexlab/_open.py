"""The ways to make a source."""

from __future__ import annotations

import functools
import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict

from . import _native
from ._native import Error
from ._results import Law
from ._source import Options, Source, log, run

if TYPE_CHECKING:
    from ._rules import Listing

Function = Callable[..., object]


class Limits(TypedDict, total=False):
    """The limits that the command line raises with `--max-source` and the like. Sizes are in bytes."""

    source: int
    input: int
    nesting: int
    steps: int
    depth: int
    memory: int


def game(
    rules: str | os.PathLike[str] | Function | None = None,
    *,
    positions: Function | None = None,
    play: Literal["normal", "misere", "scoring"] | None = None,
    start: Function | None = None,
    ending: Function | None = None,
    left_moves: Function | None = None,
    right_moves: Function | None = None,
    impartial: bool | None = None,
    features: Sequence[Function] = (),
    helpers: Sequence[Function] = (),
    constants: Mapping[str, object] | None = None,
    mod: int | None = None,
    title: str | None = None,
    limits: Limits | None = None,
) -> Source:
    """A game, from a built-in name, the path or the text of a game file, or your own `moves` function.

    A function is compiled from its source, with the helpers that it calls and the values that its constants have now.

    Args:
        rules: The name, path, text or function. A partisan game has `left_moves` and `right_moves` in its place.
        positions: Takes a size and yields the table's rows. Without it, each integer runs from 0 to the size.
        play: Whether a player with no move loses, which is the default, or wins, or each move has a gain.
        start: Turns a row into the position that is played.
        ending: Gives the result of a position with no move.
        left_moves: Left's moves in a partisan game.
        right_moves: Right's moves in a partisan game.
        impartial: Says that a switch in the position is not whose turn it is, as `IMPARTIAL` does in a file.
        features: Functions of the position. Each becomes a column, and a hint to `discover`.
        helpers: Functions that claims may call, besides those that the rules use.
        constants: New values for constants of the rules, as `--set` gives them.
        mod: Takes the results modulo this.
        title: Replaces the title in the docstring.
        limits: Such as `{"steps": 10**10}`.
    """
    if (rules is None) == (left_moves is None) or (left_moves is None) != (right_moves is None):
        raise Error("a game needs either its rules, or both left_moves and right_moves")
    moves = {"left_moves": left_moves, "right_moves": right_moves} if rules is None else {"moves": rules}
    functions = {**moves, "positions": positions, "start": start, "ending": ending}
    options: Options = {"mod": mod, "title": title, "limits": limits}
    return compiled(functions, {"PLAY": play, "IMPARTIAL": impartial}, features, helpers, constants, options)


def function(
    answer: str | os.PathLike[str] | Function,
    *,
    positions: Function | None = None,
    name: str | None = None,
    features: Sequence[Function] = (),
    helpers: Sequence[Function] = (),
    constants: Mapping[str, object] | None = None,
    mod: int | None = None,
    title: str | None = None,
    limits: Limits | None = None,
) -> Source:
    """A brute force for any problem: your own function, or the path or the text of a file that defines `answer`.

    Its parameters are the table's inputs, and its result is the column `answer`. Without `positions`, each parameter
    runs from 1 to the size. `name` picks another function of a file. The other arguments are those of `game`.
    """
    options: Options = {"name": name, "mod": mod, "title": title, "limits": limits}
    return compiled({"answer": answer, "positions": positions}, {}, features, helpers, constants, options)


def compiled(
    functions: Mapping[str, object],
    settings: Mapping[str, object],
    features: Sequence[Function],
    helpers: Sequence[Function],
    constants: Mapping[str, object] | None,
    options: Options,
) -> Source:
    """The first of the `functions` may stand for a whole file."""
    from ._rules import literal, write_rules

    if not isinstance(features, Sequence) or not isinstance(helpers, Sequence):
        raise Error("features and helpers are lists of functions")
    if not isinstance(constants, (Mapping, type(None))):
        raise Error("constants is a dict, such as {'TAKE': (1, 3, 4)}")
    (role, rules), *others = functions.items()
    given = {name: each for name, each in others if each is not None}
    listing: Listing | None = None
    replaced = dict(constants or {})
    if not isinstance(rules, (str, os.PathLike)):
        listing = write_rules({role: rules, **given}, settings, features, helpers)
        options.update(file=listing.name, text=listing.text)
    elif given or features or helpers:
        raise Error(f"the rules are a game file, so {next(iter(given), 'each feature or helper')} belongs in that file")
    else:
        replaced.update({name: value for name, value in settings.items() if value is not None})
        is_text = isinstance(rules, str) and ("\n" in rules or rules.lstrip().startswith("def "))
        options.update({"file": "game.py", "text": textwrap.dedent(str(rules))} if is_text else {"file": rules})
    options["constants"] = [(name, literal(value, name)) for name, value in replaced.items()]
    return opened(run("compiling", _native.Source.open_game, options, listing), listing)


def data(
    table: object,
    *,
    inputs: Sequence[str] = (),
    target: str | None = None,
    first_index: int | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    mod: int | None = None,
    title: str | None = None,
    limits: Limits | None = None,
) -> Source:
    """A table that you already have. How it was read, and anything that was assumed, is logged.

    Args:
        table: A polars or pandas frame or series, a list of terms, a list of rows that each end in their result, a dict
            of columns, a dict from positions to results, or the path of a file in any layout that the command reads.
        inputs: The columns that make the position, if mexlab should not work them out. They name unnamed inputs.
        target: The column that is the result, likewise.
        first_index: The number of a list's first term.
        layout: As `--layout`, for a file.
        encoding: As `--encoding`, for a file.
        mod: Takes the results modulo this.
        title: Its name in laws and reports.
        limits: Such as `{"input": 2**32}`.
    """
    options: Options = {"inputs": [inputs] if isinstance(inputs, str) else inputs, "first_index": first_index}
    options.update(target=target, layout=layout, encoding=encoding, mod=mod, title=title, limits=limits)
    if isinstance(table, (str, os.PathLike)):
        return opened(run("reading", _native.Source.read_table, {"file": table, **options}, None))
    from ._frames import to_columns

    return opened(run("reading", functools.partial(_native.Source.from_columns, *to_columns(table)), options, None))


def opened(native: _native.Source, listing: Listing | None = None) -> Source:
    for note in native.facts()["notes"]:
        log.warning("note: %s", note)
    return Source(native, listing)


def discover(
    table: object,
    target: str | None = None,
    *,
    inputs: Sequence[str] = (),
    first_index: int | None = None,
    mod: int | None = None,
    time: float = 10,
) -> Law | None:
    """The law of a list, a dict or a frame, or `None`. It is short for `data(table, ...).discover(target)`."""
    if isinstance(table, Source) and not inputs and first_index is None and mod is None:
        return table.discover(target, time=time)
    return data(table, inputs=inputs, target=target, first_index=first_index, mod=mod).discover(target, time=time)
