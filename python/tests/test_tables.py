"""Tables as a notebook holds them."""

import datetime
import logging
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import mexlab

N = list(range(30))
TERMS = [n * (n + 1) // 2 for n in N]
COLUMNS = {"n": N, "t": TERMS}
STORED = Path(__file__).parents[2] / "notebooks-data"


@pytest.mark.parametrize(
    "table",
    [
        TERMS,
        tuple(TERMS),
        np.array(TERMS),
        np.array(TERMS, dtype=">i4"),
        np.array([N, TERMS]).T,
        [float(t) for t in TERMS],
        COLUMNS,
        dict(zip(N, TERMS)),
        list(zip(N, TERMS)),
        [{"n": n, "t": t} for n, t in zip(N, TERMS)],
        pl.Series(TERMS),
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
        pl.DataFrame(COLUMNS, schema={"n": pl.UInt8, "t": pl.Int128}),
        pl.DataFrame(COLUMNS, schema={"n": pl.Int16, "t": pl.Float32}),
        pl.concat([pl.DataFrame(COLUMNS)[:7], pl.DataFrame(COLUMNS)[7:]], rechunk=False),
        pd.Series(TERMS),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).set_index("n"),
        pd.DataFrame(COLUMNS, dtype="Int64"),
        pd.DataFrame(COLUMNS, dtype=object),
    ],
    ids=lambda table: type(table).__name__,
)
def test_every_form_of_a_table_gives_the_same_rows(table):
    assert mexlab.data(table).table().rows() == list(zip(N, TERMS))


def test_a_short_list_has_a_law():
    law = mexlab.discover([0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66])
    assert (law(10**30), law.status) == (10**30 * (10**30 + 1) // 2, "checked")
    assert mexlab.discover(TERMS, first_index=1)(5) == 10


def test_a_memo_of_pairs_has_two_inputs():
    law = mexlab.discover({(a, b): a ^ b for a in range(24) for b in range(24)}, inputs=["a", "b"])
    assert law(a=1000, b=77) == 1000 ^ 77


def test_the_inputs_and_the_target_can_be_chosen():
    frame = pl.DataFrame({"twice": [2 * n for n in N], "t": TERMS, "n": N})
    assert mexlab.discover(frame, "twice", inputs=["n"])(100) == 200


@pytest.mark.parametrize(
    "make",
    [
        lambda: mexlab.game("nim").table(3),
        lambda: mexlab.game("palindrome").table(4),
        lambda: mexlab.function(lambda n: 10**n).table(25),
        lambda: mexlab.function(lambda n: Fraction(1, n)).table(25),
    ],
)
def test_a_table_comes_back_as_it_went_out(make):
    frame = make()
    assert mexlab.data(frame).table().rows() == frame.rows()
    assert mexlab.data(pd.DataFrame(frame.to_dict(as_series=False))).table().rows() == frame.rows()


def test_a_stored_table_brings_its_rules():
    assert mexlab.discover(STORED / "box.parquet", "win").status == "proved"
    assert mexlab.discover(STORED / "box.csv", "win").status == "checked"
    assert mexlab.game(STORED / "box.parquet").table(1000).height == 1000


def test_no_law_is_none_with_a_reason(caplog):
    noise = [pow(5, n * n + 3, 1009) ^ pow(7, n, 997) for n in range(60)]
    with caplog.at_level(logging.WARNING, "mexlab"):
        assert mexlab.discover(noise, time=1) is None
    assert "No law for value was found on 60 rows" in caplog.text


def test_too_few_terms_give_a_candidate_and_no_law():
    [finding] = mexlab.data([1, 2, 4, 8, 16, 32]).findings(time=2)
    assert finding.law is None
    best = finding.candidates[0]
    assert (best.status, best(4)) == ("candidate", 16)
    assert "unconfirmed" in best.export("cpp").lower()


def nested(depth, width):
    cell = ()
    for _ in range(depth):
        cell = (cell,) * width
    return cell


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (lambda: None, "NoneType"),
        (lambda: iter(TERMS), "iterator"),
        (lambda: [], "no row|empty"),
        (lambda: {}, "no row|empty"),
        (lambda: range(10**15), "limit"),
        (lambda: range(10**30), "limit"),
        (lambda: [1, 2.5, 3], "2.5"),
        (lambda: [1, None, 3], "missing"),
        (lambda: [1, object(), 3], "object"),
        (lambda: [[1], [1, 1]], "index 1"),
        (lambda: {"n": [1, 2], "t": [1]}, "length"),
        (lambda: {"n": [nested(10**4, 1)], "t": [1]}, "nest"),
        (lambda: {"n": [nested(100, 2)], "t": [1]}, "limit"),
        (lambda: pl.DataFrame({"n": [1, 2], "t": [datetime.date(2000, 1, 1)] * 2}), "date"),
        (lambda: pl.DataFrame({"n": [1, 2], "t": [{"a": 1}] * 2}), "dict"),
        (lambda: pd.DataFrame({"n": [1, 2, 3], "t": pd.array([1, None, 3], dtype="Int64")}), "missing"),
        (lambda: np.array([1, 2**24 + 1, 3], dtype="float32"), "32-bit"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(table, cause):
    with pytest.raises(mexlab.Error, match=cause):
        mexlab.data(table(), limits={"input": 2**22})
