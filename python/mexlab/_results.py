"""What the questions to a source give, and how a notebook shows it."""

from __future__ import annotations

import base64
import html
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from . import _native

Language = Literal["cpp", "python", "rust", "latex"]


def as_markdown(text: str) -> str:
    """Plain text that stays plain, whatever the names and strings in it."""
    return re.sub(r"[\\`*_\[\]<>#|$&~]", lambda mark: r"\\$" if mark[0] == "$" else f"&#{ord(mark[0])};", text)


def with_steps(headline: str, steps: list[str]) -> str:
    return "\n".join([f"{headline}\n", *(f"- {as_markdown(' '.join(step.split()))}" for step in steps)])


class Law:
    """A formula for one column. Call it with a position to get its value there.

    Attributes:
        target: The column that it predicts.
        parameters: The names of what it is called with.
        text: The law in words. The wording may improve between releases.
        status: `"proved"`, or `"checked"` if it held on rows that it was not fitted to. Among a finding's
            `candidates` it is `"candidate"`: the formula fits every row, but is not trusted.
        evidence: How far it can be trusted, in a sentence or two.
        argument: The steps of its proof, if it has one.
        unseen_rows: How many rows it holds on that it was not fitted to.
        domain: The positions that it is meant for, in words.
        notes: What else a reader should know.
    """

    def __init__(self, formula: _native.Formula, argument: list[str], notes: list[str]) -> None:
        facts = formula.facts()
        self._formula = formula
        self.target: str = facts["target"]
        self.parameters: list[str] = facts["parameters"]
        self.text: str = facts["text"]
        self.status: Literal["proved", "checked", "candidate"] = facts["status"]
        self.evidence: str = facts["evidence"]
        self.unseen_rows: int = facts["unseen_rows"]
        self.domain: str = facts["domain"]
        self.argument = argument
        self.notes = notes

    def __call__(self, /, *position: object, **parts: object) -> Any:
        """Its exact value: an `int`, a `bool`, a `Fraction` or a `str`. Raises `Error` outside its domain."""
        values = [*position, *(parts.pop(name) for name in self.parameters[len(position) :] if name in parts)]
        if parts or len(values) != len(self.parameters):
            raise _native.Error(f"the law is called as law({', '.join(self.parameters)})")
        return self._formula.value(values)

    def export(self, language: Language, *, main: bool = False) -> str:
        """Source that defines `law`, with the evidence in a comment. `main` adds a loop that reads and answers."""
        return self._formula.export({"language": language, "main": main})

    def __repr__(self) -> str:
        return f"{self.text}\n{self.evidence}"

    def _repr_markdown_(self) -> str:
        formula = self.export("latex")
        formula = formula[formula.index("\n\\begin") :].strip().replace("{align*}", "{aligned}")
        headline = f"**{self.status}** · {as_markdown(self.evidence)}"
        return with_steps(f"$$\n{formula}\n$$\n\n{headline}", self.argument + self.notes)


@dataclass(frozen=True, repr=False)
class Finding:
    """What a search learnt about one column.

    Attributes:
        target: The column.
        law: Its law, if one was found.
        candidates: With no law, the formulas that fit every row but are not trusted, the best first.
        evidence: How far the law can be trusted, or how hard one was looked for.
        notes: What was tried, and any near miss.
    """

    target: str
    law: Law | None
    candidates: list[Law]
    evidence: str
    notes: list[str]

    def __repr__(self) -> str:
        return repr(self.law) if self.law else "\n  ".join([self.evidence, *self._remarks()])

    def _repr_markdown_(self) -> str:
        return self.law._repr_markdown_() if self.law else with_steps(as_markdown(self.evidence), self._remarks())

    def _remarks(self) -> list[str]:
        return [f"Unconfirmed: {' '.join(law.text.split())}. {law.evidence}" for law in self.candidates] + self.notes


@dataclass(frozen=True, repr=False)
class Verdict:
    """The answer to a claim. It is true if the claim holds or is proved.

    Attributes:
        status: `"holds"` on every row that was tried, `"proved"`, `"refuted"` or `"undecided"`.
        text: The answer in a sentence.
        rows: How many rows the claim was tested on.
        skipped_rows: The rows on which it calls for a position that is out of reach.
        counterexample: The columns of a row on which it fails.
        method: How it was proved.
        argument: The steps of the proof or of the refutation.
        reason: What stopped the prover.
    """

    status: Literal["holds", "proved", "refuted", "undecided"]
    text: str
    rows: int
    skipped_rows: int = 0
    counterexample: dict[str, Any] | None = None
    method: str | None = None
    argument: list[str] = field(default_factory=list)
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.status in ("holds", "proved")

    def __repr__(self) -> str:
        return "\n  ".join([self.text, *self.argument])

    def _repr_markdown_(self) -> str:
        return with_steps(f"**{self.status}** · {as_markdown(self.text)}", self.argument)


@dataclass(frozen=True)
class Chart:
    """One chart of a report, as a PNG image and as SVG text."""

    name: str
    png: bytes
    svg: str

    def __repr__(self) -> str:
        return f"<Chart {self.name}>"

    def _repr_png_(self) -> bytes:
        return self.png

    def _as_html(self) -> str:
        address = f"data:image/png;base64,{base64.b64encode(self.png).decode()}"
        return f'<img alt="{html.escape(self.name)}" width="720" src="{address}">'


@dataclass(frozen=True)
class Report:
    """The charts of a report by their names, which a notebook shows. `page` is its `index.html`, if it was written."""

    charts: dict[str, Chart]
    page: Path | None

    def _repr_html_(self) -> str:
        images = (chart._as_html() for chart in self.charts.values())
        return "".join(f"<p>{part}</p>" for part in [*images, *([html.escape(str(self.page))] if self.page else [])])
