#!/usr/bin/env python3
"""Writes expected.json: what CPython gives for the expressions, the operators and seeded random games.

usage: generate.py [SEED [GAMES]]
"""

import json
import random
import sys
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
EDGES = [-(2**63), 1 - 2**63, -(2**32), -7, -2, -1, 0, 1, 2, 3, 62, 63, 64, 3037000500, 2**62, 2**63 - 1]
OPERATORS = ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^"]
POSITIONS = [(a, b) for a in (-3, 0, 2, 5) for b in (-1, 1, 4)]


def attempt(compute: Callable[[], str]) -> str:
    try:
        return compute()
    except Exception:
        return "error"


def expressions(name: str) -> list[tuple[str, str]]:
    scope: dict[str, Any] = {}
    exec((HERE / "prelude.py").read_text(encoding="utf-8"), scope)
    exec((HERE / "ratios.py").read_text(encoding="utf-8"), scope)
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [(line, attempt(lambda: repr(eval(f"lambda: ({line})", scope)()))) for line in lines]


def operate(a: int, operator: str, b: int) -> str:
    """`huge` stands for a result that no machine could hold."""
    if b > 64 and (operator == "**" and abs(a) > 1 or operator == "<<" and a != 0):
        return "huge"
    if b < 0 and operator == "**":
        return "error"
    return attempt(lambda: str(eval(f"({a}) {operator} ({b})")))


def fingerprint(digits: str) -> str:
    """A long number as its remainder, which is enough to tell a wrong one."""
    return digits if len(digits) <= 40 else f"%{int(digits) % 1_000_000_007}"


class Writer:
    """Writes a random game on two integers. Assignments reduce their values, so nothing passes 64 bits."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.numbers = ["a", "b"]
        self.helpers = False

    def fill(self, forms: list[str], depth: int) -> str:
        """Picks a form, and replaces each I, B and S by an integer, a boolean and a sequence."""
        makers = {"I": self.integer, "B": self.boolean, "S": self.sequence}
        text, inner = "", 0
        for c in self.rng.choice(forms):
            # Between « and », the variable q is in scope.
            if c in "«»":
                inner += 1 if c == "«" else -1
            elif c in makers:
                self.numbers += ["q"] * inner * 2
                text += makers[c](depth - 1)
                del self.numbers[len(self.numbers) - inner * 2 :]
            else:
                text += c
        return text

    def integer(self, depth: int) -> str:
        if depth <= 0 or self.rng.random() < 0.2:
            return self.rng.choice([*self.numbers, *self.numbers, str(self.rng.randint(-3, 7))])
        forms = ["(I + I)", "(I - I)", "(I * I % 11)", "(I // (I or 2))", "(I % (I or -3))", "(I & I)", "(I ^ I)"]
        forms += ["(I | I)", "(I >> I % 3)", "(I << I % 3)", "(-I)", "(~I)", "abs(I)", "min(I, I)", "max(I, I, I)"]
        forms += ["(I if B else I)", "(I and I)", "B", "len(S)", "sum(S)", "[*S, 1][I % 2 - 1]", "max(S, default=I)"]
        forms += ["sum(«I» for q in S if «B»)", "next((«I» for q in S if «B»), I)", "(lambda q: «I»)(I)"]
        forms += ["(I, I)[B]", "(I).bit_length()", "divmod(I, -4)[I & 1]"]
        return self.fill(forms + ["f(I)", "f(I, I)", "inner(I)"] * self.helpers, depth)

    def boolean(self, depth: int) -> str:
        forms = ["(I < I)", "(I == I)", "(I != I)", "(I <= I < I)", "(I >= I)"]
        if depth > 0:
            forms += ["(not I)", "(B and B)", "(B or B)", "(I in S)", "(S < S)", "((I, I) == (I, I))", "(not S)"]
            forms += ["any(«B» for q in S)", "all(«I» for q in S)", "(I not in (I, 2))"]
        return self.fill(forms, depth)

    def sequence(self, depth: int) -> str:
        forms = ["(I, I)", "T", "tuple(range(I % 4))"] + ["t"] * 3 * self.helpers
        if depth > 0:
            forms += ["(S + S)", "S[I:]", "S[:I]", "S[::-1]", "(S[:I] + (I,) + S[I:])", "tuple(sorted(S))"]
            forms += ["tuple(«I» for q in S if «B»)", "tuple(set(S))", "tuple(map(lambda q: «I», S))", "(*S, I)"]
            forms += ["tuple(iter(«I» for q in S))"] + ["tuple(g(I, I))"] * self.helpers
        return self.fill(forms, depth)

    def block(self, depth: int, in_loop: bool, results: list[str]) -> list[str]:
        lines: list[str] = []
        for _ in range(self.rng.randint(1, 3)):
            simple = ["x = I % 13", "y = B", "y = I % 7", "x, y = y, I % 5", "x ^= I & 7", "z = I % 9", *results]
            simple += ["t = tuple(q % 9 for q in S[:4])", "x, *w = (I % 5, *S)", "x = inner(I) % 5"] * self.helpers
            if depth == 0 or self.rng.random() < 0.5:
                lines.append(self.fill(simple, 3))
                continue
            heads = ["if B:", "for x in range(I % 4):", "for y in S[:3]:", "for z in range(I % 5, -1, -2):"]
            heads += ["for x, y in enumerate(S[:3]):", "for y, z in zip(S, range(3)):", "while (fuel := fuel - 1) > 0 and B:"]
            heads += ["for x in (q % 6 for q in S[:3] if «B»):"] + ["for y in g(I, I):"] * self.helpers
            head = self.fill(heads, 2)
            loops = not head.startswith("if")
            body = self.block(depth - 1, in_loop or loops, results)
            if (in_loop or loops) and self.rng.random() < 0.4:
                body.insert(self.rng.choice([0, len(body)]), self.fill(["if B: break", "if B: continue"], 1))
            lines += [head, *("  " + line for line in body)]
            if self.rng.random() < 0.3:
                lines += ["else:", *("  " + line for line in self.block(depth - 1, in_loop, results))]
        return lines

    def function(self, head: str, depth: int, results: list[str], extra: list[str]) -> list[str]:
        # z may be read before it is set.
        self.numbers = ["a", "b", "x", "y"] * 3 + ["z"] * (self.rng.random() < 0.2)
        body = ["x, y, fuel = 0, 1, 4", "if a: z = 2", *extra, *self.block(depth, False, results), self.fill(results, 2)]
        return [head, *("  " + line for line in body)]

    def game(self) -> str:
        play = self.rng.choice(["normal", "normal", "misere", "scoring"])
        lines = [f"PLAY = {play!r}", "T = (3, -1, 4)"]
        lines += self.function("def f(a, b=2):", 1, ["return I % 17"], [])
        lines += self.function("def g(a, b):", 1, ["yield I % 17"], [])
        inner = ["t = (a, b)", "def inner(q): return " + self.fill(["(«I») % 19"], 2)]
        results = ["yield I % 6, I % 6", "yield (I, b) if B else (a, I)", "yield (*S, 0, 1)[:2]"]
        results += ["yield from ((q, «I») for q in S)", "yield [(I % 6, a), (b, I % 6)]", "yield [(q, 1) for q in S[:2]]"]
        self.helpers = True
        scoring = ["yield I, (I % 6, I % 6)", "yield B, (*S, 0, 1)[:2]", "yield from ((q, (q, «I»)) for q in S)"]
        return "\n".join(lines + self.function("def moves(a, b):", 2, scoring if play == "scoring" else results, inner))


def options(source: str, position: tuple[int, int]) -> str:
    """Each move as its gain and the parts of its components."""
    scope: dict[str, Any] = {}
    exec(source, scope)
    moves = []
    for move in scope["moves"](*position):
        gain, after = move if scope["PLAY"] == "scoring" else (0, move)
        parts = [part for component in (after if isinstance(after, list) else [after]) for part in component]
        moves.append(" ".join(str(int(n)) for n in (gain, *parts)))
    return ",".join(moves)


def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    sources = [Writer(rng).game() for _ in range(int(sys.argv[2]) if len(sys.argv) > 2 else 60)]
    expected: dict[str, Iterable[object]] = {
        "expressions": expressions("expressions.txt"),
        "fractions": expressions("fractions.txt"),
        "edges": EDGES,
        "operators": [(op, " ".join(fingerprint(operate(a, op, b)) for a in EDGES for b in EDGES)) for op in OPERATORS],
        "positions": POSITIONS,
        "games": [(source, ";".join(attempt(lambda: options(source, p)) for p in POSITIONS)) for source in sources],
    }
    fields = [f'"{name}": [\n' + ",\n".join(json.dumps(item, ensure_ascii=False) for item in items) + "\n]" for name, items in expected.items()]
    (HERE / "expected.json").write_text("{\n" + ",\n".join(fields) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
