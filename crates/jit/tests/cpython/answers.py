#!/usr/bin/env python3
"""Writes what CPython gives for each file in brute_forces/ as its last line. Each row gets a run of its own.

usage: answers.py [FILE SIZE]
"""

import runpy
import sys
from fractions import Fraction
from pathlib import Path


def shown(value: object) -> str:
    """As mexlab prints it, where every collection is a tuple."""
    if isinstance(value, list | tuple):
        return "(" + ", ".join(map(shown, value)) + "," * (len(value) == 1) + ")"
    if isinstance(value, float):
        return str(int(value))
    return str(value) if isinstance(value, Fraction) else repr(value)


def rewrite(path: Path, size: int | None = None) -> None:
    code, _, answers = path.read_text(encoding="utf-8").partition("\n\n\n# ")
    rows = range(1, (size or answers.count("; ") + 1) + 1)
    found = "; ".join(shown(runpy.run_path(str(path))["answer"](n)) for n in rows)
    path.write_text(f"{code.rstrip()}\n\n\n# {found}\n", encoding="utf-8")


if __name__ == "__main__":
    sys.setrecursionlimit(100_000)
    if len(sys.argv) > 1:
        rewrite(Path(sys.argv[1]), int(sys.argv[2]))
    else:
        for file in (Path(__file__).parent.parent / "brute_forces").glob("*.py"):
            rewrite(file)
