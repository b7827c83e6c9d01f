"""Games and brute forces, from their rules to laws, verdicts, code and reports."""

import json
import subprocess
import sys
from fractions import Fraction
from itertools import permutations

import polars as pl
import pytest

import mexlab


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "mexlab", *arguments], capture_output=True, encoding="utf-8")


def run_exported(code, *position):
    scope = {"__name__": "exported"}
    exec(code, scope)
    return scope["law"](*position)


def derangements(n):
    return sum(all(x != i for i, x in enumerate(p)) for p in permutations(range(n)))


@pytest.fixture(scope="module")
def box():
    return mexlab.game("box")


@pytest.fixture(scope="module")
def box_law(box):
    return box.discover("win")


def test_a_name_a_path_and_a_text_give_the_same_table(box, tmp_path):
    path = tmp_path / "rules.py"
    path.write_text(box.rules)
    table = box.table(8)
    assert table.schema == {"n": pl.Int64, "sg": pl.Int64, "win": pl.Boolean}
    assert table["sg"].to_list() == [0, 1, 0, 2, 1, 3, 0, 4]
    for rules in [path, str(path), box.rules]:
        assert mexlab.game(rules).table(8).equals(table)


def test_a_law_is_a_function_with_its_evidence(box_law):
    assert (box_law(2**60 - 1), box_law.text, box_law.status) == (False, "lose iff n = 2^i - 1", "proved")
    assert [box_law(n=2**200), box_law(2**200 - 1)] == [True, False]
    assert box_law.argument
    assert run_exported(box_law.export("python"), 30)
    assert "int main" in box_law.export("cpp", main=True)


@pytest.mark.parametrize("position", [(), (1, 2), (-5,), ("7",), (2.5,), (None,), ((1, 2),), (Fraction(1, 2),)])
def test_a_law_refuses_what_is_no_position_of_its_game(box_law, position):
    with pytest.raises(mexlab.Error):
        box_law(*position)


def test_a_law_takes_strings_and_tuples():
    assert mexlab.game("nim").discover("sg")([2**70, 9, 3]) == 2**70 ^ 9 ^ 3
    assert mexlab.game("palindrome").discover("score", time=30)("0" * 40, False) == -2


def test_a_law_that_uses_a_hint_is_called_with_the_position_alone():
    def answer(a, b):
        return (a * a * b + 7 * b) % 1009 // 13

    law = mexlab.function(answer).with_columns(h="(a * a * b + 7 * b) % 1009").discover()
    assert law.parameters == ["a", "b"]
    assert law(12345, 678) == answer(12345, 678)


@pytest.mark.parametrize("claim", ["win == (n % 2 == 0)", "sg(2 * n) == n"])
@pytest.mark.parametrize("question", ["check", "prove"])
def test_a_verdict_is_that_of_the_command_line(box, question, claim):
    verdict = getattr(box, question)(claim, time=5)
    printed = json.loads(command(question, "box", claim, "--time", "5", "--json").stdout)
    assert (verdict.status, verdict.counterexample) == (printed["status"], printed.get("counterexample"))
    assert bool(verdict) == (verdict.status != "refuted")


def test_a_filter_narrows_tables_and_claims(box):
    even = box.where("n % 2 == 0").with_columns(half="n // 2")
    assert even.where("n > 4").table(8).rows() == [(6, 3, True, 3), (8, 4, True, 4)]
    assert even.prove("sg == n // 2").status == "proved"
    assert box.prove("sg == n // 2").counterexample == {"n": 3, "sg": 0, "win": False}


def test_constants_and_the_kind_of_play_can_be_replaced():
    def losing(**changes):
        return mexlab.game("subtraction", **changes).where("not win").table(7)["n"].to_list()

    assert losing(constants={"TAKE": (1, 2)}) == [0, 3, 6]
    assert losing(constants={"TAKE": [1, 2]}, play="misere") == [1, 4, 7]


def test_a_brute_force_has_a_law_past_64_bits():
    expected = 0
    for n in range(2, 41):
        expected = n * expected + (-1) ** n
    assert mexlab.function(derangements).discover(time=30)(40) == expected


def test_huge_integers_and_fractions_stay_exact():
    assert mexlab.function(lambda n: 10**n).table(25)["answer"].to_list() == [10**n for n in range(1, 26)]
    shares = mexlab.function(lambda n: Fraction(n, n + 1))
    assert shares.table(2)["answer"].to_list() == [Fraction(1, 2), Fraction(2, 3)]
    assert shares.discover()(10**20) == Fraction(10**20, 10**20 + 1)


def test_a_modulus_reaches_the_law():
    assert mexlab.function(lambda n: 3**n, mod=10**9 + 7).discover()(10**18) == pow(3, 10**18, 10**9 + 7)


def test_a_partisan_game_has_values_and_outcomes():
    def left(n):
        return [n - 1] * (n >= 1)

    def right(n):
        return [n - 2] * (n >= 2)

    table = mexlab.game(left_moves=left, right_moves=right).table(2, temperature=True)
    assert table["outcome"].to_list() == ["P", "L", "N"]
    assert [str(value) for value in table["value"]] == ["0", "1", "{1|0}"]
    assert table["temperature"].to_list() == [-1, -1, Fraction(1, 2)]


def test_a_claim_and_a_table_can_be_exported(box):
    assert run_exported(mexlab.game("subtraction:1,2").export_claim("sg == n % 3", "python"), 10**9) == 1
    assert run_exported(box.export_table("python", 8, target="sg"), 6) == 3
    with pytest.raises(mexlab.Error, match="n=5"):
        box.export_claim("win == (n % 2 == 0)", "cpp")


def test_a_report_is_written_and_shown(box, tmp_path):
    report = box.report(tmp_path / "out", size=64)
    assert "lose iff n = 2^i - 1" in report.page.read_text(encoding="utf-8")
    assert report._repr_html_().count("<img") == len(report.charts) > 0
    for name, chart in report.charts.items():
        assert chart._repr_png_() == (tmp_path / "out" / f"{name}.png").read_bytes()


def test_a_report_never_replaces_a_file_of_the_users(box, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(mexlab.Error, match="README.md"):
        box.report(tmp_path, size=8)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_law_shows_as_mathematics_with_its_status(box_law):
    opening, formula, rest = box_law._repr_markdown_().split("$$")
    assert not opening and "\\begin{aligned}" in formula and "\\operatorname{win}" in formula
    assert rest.strip().startswith("**proved**")


def test_the_users_text_stays_text_in_a_notebook():
    shown = mexlab.data({"s": ["a", "b", "<b>n</b>"], "v": [1, 2, 4]}).check("v < 4")._repr_markdown_()
    assert "<b>" not in shown and "&#60;b&#62;n" in shown


def test_an_error_is_the_one_that_the_command_prints(box):
    failures = {
        ("table", "bxo"): lambda: mexlab.game("bxo"),
        ("check", "box", "wni"): lambda: box.check("wni"),
        ("prove", "box", "n +"): lambda: box.prove("n +"),
    }
    for arguments, call in failures.items():
        with pytest.raises(mexlab.Error) as raised:
            call()
        printed = command(*arguments)
        assert (printed.returncode, printed.stderr) == (2, f"error: {raised.value}\n")


def test_a_table_past_the_memory_limit_is_refused_with_a_size_that_fits():
    game = mexlab.game("box", limits={"memory": 2**20})
    with pytest.raises(mexlab.Error, match="largest size that would fit") as raised:
        game.table(10**15)
    size = int(str(raised.value).split("fit is about ")[1].split(";")[0])
    assert game.table(size)["n"].max() == size


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda box: box.table(), "size"),
        (lambda box: box.table(-1), "size"),
        (lambda box: box.table(2**70), "size"),
        (lambda box: box.table("8"), "size"),
        (lambda box: box.discover(time=0), "time"),
        (lambda box: box.discover(time=float("nan")), "time"),
        (lambda box: box.discover("score"), "score"),
        (lambda box: box.check(None), "claim"),
        (lambda box: box.check("\ud800"), "claim"),
        (lambda box: box.check("(" * 10**5), "nest"),
        (lambda box: box.where(3).table(3), "where"),
        (lambda box: box.export_table("java", 3), "language"),
        (lambda box: mexlab.game(), "rules"),
        (lambda box: mexlab.game(7), "function"),
        (lambda box: mexlab.game("box", mod=1), "mod"),
        (lambda box: mexlab.game("box", play="fair"), "PLAY"),
        (lambda box: mexlab.game("box", positions=range), "positions"),
        (lambda box: mexlab.game("box", limits={"speed": 1}), "speed"),
        (lambda box: mexlab.game("box", limits={"nesting": 10**6}), "nesting"),
        (lambda box: mexlab.data([1, 2, 3]).prove("value > 0"), "rules"),
    ],
)
def test_a_bad_argument_is_named(box, call, cause):
    with pytest.raises(mexlab.Error, match=cause):
        call(box)
