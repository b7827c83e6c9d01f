"""Live functions as rules. What CPython computes with the same function is right."""

import functools
import importlib
import inspect
import math
import os
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd as common
from operator import xor

import pytest

import mexlab

TAKE = (1, 3, 4)
WEIGHTS = {"a": [1, -2], "b": (frozenset({3}), range(4), None), "c": Fraction(1, 3), "d": set()}
TALLY = Counter("aab"), defaultdict(int, {1: 5})
start = 3


def take(n):
    """Take some: one, three or four."""
    for k in TAKE:
        if k <= n:
            yield n - k


@lru_cache(maxsize=None)  # noqa: UP033
def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n > 0 and is_even(n - 1)


def adding(k):
    def add(n):
        text = """é
  x"""
        return n + k + len(text)

    return add


add_one, add_two = adding(1), adding(2)
double, triple = (lambda n: 2 * n), (lambda n: 3 * n)
STEPS = [double, add_one, abs, math.isqrt]
scaled = [lambda n, k=k: n * k for k in range(4)]


def asserting(n):
    assert n > 0
    return n


@pytest.mark.parametrize(
    "answer",
    [
        fibonacci,
        is_even,
        add_two,
        triple,
        asserting,
        lambda n: add_one(n) * add_two(n) + double(n) * triple(n),
        lambda n: reduce(xor, range(n)) + common(n, 6) + math.comb(n, 2) + functools.reduce(max, TAKE),
        lambda n: sum(step(n) for step in STEPS) + scaled[2](n),
        lambda n: WEIGHTS["a"][n % 2] + len(WEIGHTS["b"][1]) + WEIGHTS["c"] + len(WEIGHTS["d"]),
        lambda n: TALLY[0]["a"] * n + TALLY[1][1],
        lambda n: n + start,
    ],
)
def test_a_function_brings_what_it_uses(answer):
    assert mexlab.function(answer).table(12)["answer"].to_list() == [answer(n) for n in range(1, 13)]


def test_a_game_is_made_of_functions_of_any_name():
    def rows(size):
        return range(1, size + 1)

    game = mexlab.game(take, positions=rows, play="misere", features=[is_odd], helpers=[fibonacci])
    assert game.title == "Take some"
    assert game.table(8).columns == ["n", "win", "is_odd"]
    assert game.where("not win").table(8)["n"].to_list() == [1, 3, 8]
    assert game.check("fibonacci(n) > 0", size=8)
    assert mexlab.game(game.rules).table(8).equals(game.table(8))


def test_a_constant_has_the_value_that_it_has_now(monkeypatch):
    before = mexlab.game(take)
    monkeypatch.setattr(sys.modules[__name__], "TAKE", [1])
    assert mexlab.game(take).table(3)["sg"].to_list() == [0, 1, 0, 1]
    assert before.table(4)["sg"].to_list() == [0, 1, 0, 1, 2]
    assert mexlab.game(take, constants={"TAKE": (2,)}).table(3)["sg"].to_list() == [0, 0, 1, 1]


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "own_rules.py").write_text(
        "TAKE = 100\n\ndef max(n):\n    return n * TAKE\n\ndef f(n): return max(n)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("own_rules")
    del sys.modules["own_rules"]


def test_two_modules_may_use_one_name_for_different_things(module):
    def answer(n):
        return module.f(n) + max(TAKE) + module.TAKE

    assert mexlab.function(answer).table(2)["answer"].to_list() == [204, 304]


def test_a_file_that_was_edited_after_its_import_is_refused(module):
    with open(module.__file__, "r+") as file:
        edited = file.read().replace("n * TAKE", "n + TAKE ")
        file.seek(0)
        file.write(edited)
    with pytest.raises(mexlab.Error, match="own_rules.py has changed"):
        mexlab.function(module.f)


def test_a_function_with_no_source_is_refused():
    with pytest.raises(mexlab.Error, match="no source"):
        mexlab.function(eval("lambda n: n"))


def failure(answer, marked):
    """The error's text, which must quote and underline the line of `answer` that holds `marked`."""
    with pytest.raises(mexlab.Error) as raised:
        mexlab.function(lambda n: answer(n) + fibonacci(n)).table(5)
    lines, first = inspect.getsourcelines(answer)
    number, line = next((number, line) for number, line in enumerate(lines, first) if marked in line)
    column = line.index(marked)
    assert f"--> {__file__}, line {number}, column {column + 1}\n" in str(raised.value)
    assert f"{number} | {line}" in str(raised.value)
    assert f" | {' ' * column}^" in str(raised.value)
    return str(raised.value)


def test_an_error_points_at_the_users_own_line():
    gadget = object()

    def dividing(n):
        rest = n - 3
        return len("é") + start + (12 // rest)

    def misspelt(n):
        return fibonaci(n)  # noqa: F821

    def importing(n):
        return n + os.getpid()

    def holding(n):
        return n if gadget else 0

    assert "n=3" in failure(dividing, "12 // rest")
    assert "did you mean `fibonacci`" in failure(misspelt, "fibonaci")
    assert "os" in failure(importing, "os.")
    assert "`gadget` holds an object" in failure(holding, "gadget")


def test_a_constant_that_is_endless_or_vast_is_refused():
    endless, vast = [], ()
    endless.append(endless)
    for _ in range(60):
        vast = (vast, vast)
    with pytest.raises(mexlab.Error, match="too deeply"):
        mexlab.function(lambda n: len(endless))
    with pytest.raises(mexlab.Error, match="`vast` holds more than"):
        mexlab.function(lambda n: len(vast))


def test_endless_rules_are_stopped():
    def spinning(n):
        while n > 0:
            n |= 1
        return n

    def sinking(n):
        return sinking(n + 1)

    for answer in [spinning, sinking]:
        with pytest.raises(mexlab.Error, match="n=1"):
            mexlab.function(answer, limits={"steps": 10**7}).table(2)
