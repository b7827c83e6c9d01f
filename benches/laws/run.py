#!/usr/bin/env python3
"""Scores `mexlab discover` on problems whose laws are known.

A case is a folder with the rules (`game.py` or `brute.py`) and `answer.py`, which gives the TARGET, the
`law` or None, a SIZE for the table, and `far(rng)`, a random position far beyond it. A law counts as
found when it equals the known one on that table and on 300 far positions.
"""

import argparse
import ast
import inspect
import itertools
import json
import random
import re
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
SECONDS = 10
FAR_POSITIONS = 300
Row = tuple[Any, ...]


@dataclass
class Case:
    name: str
    source: str
    target: str
    parameters: list[str]
    # Positions with their values. None if no law is known.
    expected: list[tuple[Row, Any]] | None


def load(folder: Path, constants: dict[str, int]) -> Case:
    """The case, with these top-level constants changed in both of its files."""

    def changed(path: Path) -> str:
        text = path.read_text()
        for name, value in constants.items():
            text = re.sub(rf"^{name} = .*", f"{name} = {value}", text, flags=re.MULTILINE)
        return text

    source = changed(next(path for path in (folder / "game.py", folder / "brute.py") if path.exists()))
    game: dict[str, Any] = {}
    answer: dict[str, Any] = {}
    exec(source, game)
    exec(changed(folder / "answer.py"), answer)
    main = next(game[name] for name in ("start", "moves", "left_moves", "answer") if name in game)
    parameters = list(inspect.signature(main).parameters)
    expected = None
    if answer["law"]:
        size, rng = answer["SIZE"], random.Random(0)
        values = [answer["far"](rng) for _ in range(FAR_POSITIONS)] + list(answer.get("ALSO", ()))
        values += game["positions"](size) if "positions" in game else []
        rows = [(value,) if len(parameters) == 1 else tuple(value) for value in values]
        if "positions" not in game:
            rows += itertools.product(range(int("answer" in game), size + 1), repeat=len(parameters))
        expected = [(row, answer["law"](*row)) for row in rows]
    return Case(folder.name, source, answer["TARGET"], parameters, expected)


def restated(
    case: Case, name: str, order: list[int], outward: str, inward: str, applies: Callable[[Any], bool]
) -> Case:
    """The same problem with its parameters renamed and in this order, and a formula in `x` applied to some."""
    assert case.expected
    count = len(order)
    chosen = [all(applies(row[i]) for row, _ in case.expected) for i in range(count)]
    names = [f"p{i}" for i in range(count)]

    def through(formula: str, places: list[int]) -> str:
        return ", ".join(formula.replace("x", names[i]) if chosen[i] else names[i] for i in places)

    tree = ast.parse(case.source)
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    entry = "answer" if "answer" in defined else "start"
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name in (entry, "positions"):
            node.name = f"plain_{node.name}"
        elif isinstance(node, ast.Name) and node.id in defined & {entry, "positions"}:
            node.id = f"plain_{node.id}"
    given = through(inward, list(range(count)))
    loops = [f"for {name} in range({int(entry == 'answer')}, size + 1)" for name in names]
    rows = f"for {', '.join(names)} in plain_positions(size)" if "positions" in defined else " ".join(loops)
    source = f"""{ast.unparse(tree)}

def {entry}({", ".join(names[i] for i in order)}):
    return {f"plain_{entry}({given})" if entry in defined else given}

def positions(size):
    return (({through(outward, order)}) {rows})
"""
    move = eval(f"lambda {', '.join(names)}: ({through(outward, order)},)")
    return Case(f"{case.name} ({name})", source, case.target, names, [(move(*row), v) for row, v in case.expected])


def mutants(folder: Path, case: Case) -> Iterator[Case]:
    answer = runpy.run_path(str(folder / "answer.py"))
    assert case.expected
    order = list(range(len(case.parameters)))
    varying = [values for values in zip(*(row for row, _ in case.expected), strict=True) if len(set(values)) > 1]
    if len(varying) > 1:
        yield restated(case, "reordered", order[::-1], "x", "x", lambda _: False)
    if any(type(values[0]) is int for values in varying) and answer.get("KIND") not in ("tree", "graph"):
        yield restated(case, "shifted", order, "x + 1", "x - 1", lambda x: type(x) is int)
    if any(isinstance(values[0], (tuple, str)) for values in varying) and answer.get("KIND") != "tree":
        yield restated(case, "reversed", order, "x[::-1]", "x[::-1]", lambda x: isinstance(x, (tuple, str)))
    if "OTHER" in answer:
        other = load(folder, answer["OTHER"])
        other.name += " (other constants)"
        yield other


def score(case: Case, program: Path) -> tuple[str, str]:
    """The verdict, and the law or the reason."""
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder) / "rules.py"
        rules.write_text(case.source)
        command = [str(program), "discover", str(rules), "--target", case.target, "--time", str(SECONDS), "--json"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        return "error", run.stderr.strip()
    law = json.loads(run.stdout)["laws"][0]
    if law["status"] == "none":
        return ("missed" if case.expected else "rightly none"), ""
    if not case.expected:
        return "WRONG", f"{law['text']}: no law is known"
    scope: dict[str, Any] = {}
    exec(law["python"], scope)
    for row, value in case.expected:
        try:
            given = scope["law"](*row)
        except (ArithmeticError, LookupError, ValueError, RecursionError) as error:
            given = repr(error)
        if given != value:
            return "WRONG", f"{law['text']}: it gives {given} and not {value} at {row!r:.100}"
    return "found", f"[{law['status']}] {law['text']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="sets or cases to run; all of them if none is named")
    parser.add_argument("--mutants", action="store_true", help="also run mutants of each case that is found")
    parser.add_argument("--program", type=Path, default=HERE.parent.parent / "target/release/mexlab")
    arguments = parser.parse_args()
    sys.set_int_max_str_digits(0)
    tallies: dict[str, Counter[str]] = {}

    def run(case: Case, tally: str) -> str:
        verdict, detail = score(case, arguments.program)
        tallies.setdefault(tally, Counter())[verdict] += 1
        tallies[tally]["proved"] += detail.startswith("[proved]")
        print(f"{case.name}: {verdict} {detail:.400}", flush=True)
        return verdict

    for folder in sorted(path.parent for path in HERE.glob("*/*/answer.py")):
        is_wanted = not arguments.names or {folder.name, folder.parent.name} & set(arguments.names)
        if is_wanted and "law" in runpy.run_path(str(folder / "answer.py")):
            case = load(folder, {})
            if run(case, folder.parent.name) == "found" and arguments.mutants:
                for mutant in mutants(folder, case):
                    run(mutant, f"mutants of {folder.parent.name}")
    for name, tally in tallies.items():
        total = tally["found"] + tally["missed"] + tally["WRONG"] + tally["error"]
        rest = ", ".join(f"{tally[verdict]} {verdict}" for verdict in ("proved", "WRONG", "error", "rightly none"))
        print(f"{name}: {tally['found']} of {total} laws found; {rest}")
    return int(any(tally["WRONG"] + tally["error"] for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
