"""The questions that can be asked of a game, a function or a table."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._progress import progress
from ._results import Chart, Finding, Language, Law, Report, Verdict

if TYPE_CHECKING:
    import polars as pl

    from ._rules import Listing

T = TypeVar("T")
Options = dict[str, object]

# With no other set-up, its warnings go to standard error, as the command line's notes do.
log = logging.getLogger("mexlab")


def run(doing: str, work: Callable[[Options, Any], T], options: Options, listing: Listing | None) -> T:
    """Calls the native half, with a progress bar, and with errors at the user's own lines."""
    seconds = options.get("time")
    try:
        with progress(doing, seconds if isinstance(seconds, (int, float)) else None) as tick:
            return work(options, tick)
    except _native.Error as error:
        raise _native.Error(listing.error_at_origin(str(error)) if listing else str(error)) from None


class Source:
    """A game, a brute force or a finished table. `mexlab.game`, `mexlab.function` and `mexlab.data` make one.

    Each question starts afresh, so its answer does not depend on what was asked before. In every method, `time` scales
    the budgets of work as `--time` does, and `size` fixes the rows of a game, which otherwise grow as far as they can.

    Attributes:
        title: Its name in laws and reports.
        rules: The text of its game file, or `None` for a table.
    """

    def __init__(self, native: _native.Source, listing: Listing | None = None) -> None:
        self._native, self._listing = native, listing
        self._filters: list[str] = []
        self._columns: list[tuple[str, str]] = []
        facts = native.facts()
        self.title: str = facts["title"]
        self.rules: str | None = facts["rules"]

    def __repr__(self) -> str:
        return f"<mexlab.Source {self.title!r}>"

    def where(self, condition: str) -> Source:
        """The same source with only the rows for which a Python expression holds, such as `"a <= b"`."""
        return self._viewed([*self._filters, condition], self._columns)

    def with_columns(self, /, **expressions: str) -> Source:
        """The same source with more columns, such as `gap="a - b"`. A law may use those that the position gives."""
        return self._viewed(self._filters, [*self._columns, *expressions.items()])

    def table(self, size: int | None = None, *, temperature: bool = False) -> pl.DataFrame:
        """The rows of one size and their results. A finished table needs no size.

        Tuples become lists. A column that Arrow has no type for, such as fractions or integers past 64 bits, holds
        exact Python objects. `temperature` adds that column for a partisan game.
        """
        from ._frames import to_frame

        return to_frame(self._ask("solving", self._native.table, size=size, temperature=temperature))

    def discover(self, target: str | None = None, *, time: float = 10, size: int | None = None) -> Law | None:
        """The law of the column `target`, or else of the first result that has one. Without a law, it logs why."""
        findings = self.findings(target, time=time, size=size)
        for finding in findings:
            if finding.law:
                return finding.law
        for finding in findings:
            log.warning("%r", finding)
        return None

    def findings(self, target: str | None = None, *, time: float = 10, size: int | None = None) -> list[Finding]:
        """What a search learns about each result column, or about `target`: a law, or candidates and notes."""

        def finding(facts: dict[str, Any]) -> Finding:
            argument, notes = self._at_origin(facts["argument"]), self._at_origin(facts["notes"])
            law = facts["law"] and Law(facts["law"], argument, notes)
            candidates = [Law(formula, [], []) for formula in facts["candidates"]]
            return Finding(facts["target"], law, candidates, facts["evidence"], notes)

        found = self._ask("searching", self._native.findings, target=target, time=time, size=size)
        return [finding(facts) for facts in found]

    def check(self, claim: str, *, time: float = 10, size: int | None = None) -> Verdict:
        """Tests a Python expression over a row's columns, such as `"win == (n % 3 != 0)"`, on ever larger tables."""
        return self._verdict(self._ask("checking", self._native.check, claim=claim, time=time, size=size))

    def prove(self, claim: str, *, time: float = 10) -> Verdict:
        """Decides such a claim for every row of every size, where it can. It needs rules."""
        return self._verdict(self._ask("proving", self._native.prove, claim=claim, time=time))

    def export_claim(
        self, claim: str, language: Language, *, main: bool = False, time: float = 10, size: int | None = None
    ) -> str:
        """Code for your own formula, such as `"sg == a ^ b"`, once it is checked. A false one raises `Error`."""
        work = self._native.export_claim
        return self._ask("checking", work, claim=claim, language=language, main=main, time=time, size=size)

    def export_table(
        self, language: Language, size: int | None = None, *, target: str | None = None, main: bool = False
    ) -> str:
        """Code that holds the solved rows of one size, packed, and stops with an error outside them."""
        work = self._native.export_table
        code, warning = self._ask("solving", work, language=language, size=size, target=target, main=main)
        if warning:
            log.warning("%s", warning)
        return code

    def report(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        size: int | None = None,
        target: str | None = None,
        claim: str | None = None,
        time: float = 10,
    ) -> Report:
        """Draws the charts, which a notebook shows. With a folder, it also writes the tables and a web page there.

        `size` chooses the rows that are shown, and `claim` adds charts of where it fails.
        """
        work = self._native.report
        files = dict(self._ask("drawing", work, folder=folder, size=size, target=target, claim=claim, time=time))
        names = [name.removesuffix(".png") for name in files if name.endswith(".png")]
        charts = {name: Chart(name, files[f"{name}.png"], files[f"{name}.svg"].decode()) for name in names}
        return Report(charts, None if folder is None else Path(folder, "index.html"))

    def _viewed(self, filters: list[str], columns: list[tuple[str, str]]) -> Source:
        viewed = Source(self._native, self._listing)
        viewed._filters, viewed._columns = filters, columns
        return viewed

    def _ask(self, doing: str, work: Callable[[Options, Any], T], **options: object) -> T:
        return run(doing, work, {"where": self._filters, "columns": self._columns, **options}, self._listing)

    def _at_origin(self, remarks: list[str]) -> list[str]:
        return [self._listing.remark_at_origin(remark) for remark in remarks] if self._listing else remarks

    def _verdict(self, facts: dict[str, Any]) -> Verdict:
        text, reason, *argument = self._at_origin([facts["text"], facts.get("reason", ""), *facts.get("argument", [])])
        facts.update(text=text, reason=reason or None, argument=argument)
        return Verdict(**facts)
