"""Text that remembers where in the user's code each of its characters came from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from .._native import Error


class File(NamedTuple):
    """A script, a module or a notebook's cell."""

    name: str
    lines: list[str]


class Place(NamedTuple):
    """The line counts from 1, and the column from 0 in characters."""

    file: File
    line: int
    column: int

    def shown(self, width: int) -> str:
        """The place and its line, with `width` characters underlined, laid out as the compiler does."""
        text, margin = self.file.lines[self.line - 1].rstrip(), " " * len(str(self.line))
        before, marked = text[: self.column].replace("\t", "    "), text[self.column :][:width]
        return (
            f"{margin}--> {self.file.name}, line {self.line}, column {self.column + 1}\n{margin} |\n"
            f"{self.line} | {before}{text[self.column :]}\n{margin} | {' ' * len(before)}{'^' * max(len(marked), 1)}"
        )

    def error(self, message: str, width: int, advice: str) -> Error:
        return Error(f"{message}\n{self.shown(width)}\nhelp: {advice}")


class Piece(NamedTuple):
    """A verbatim piece is a part of one line that starts at its place. Any other was written for that place."""

    text: str
    place: Place | None = None
    is_verbatim: bool = False


class Listing:
    """A game file called `name`."""

    def __init__(self, name: str, pieces: Iterable[Piece]) -> None:
        self.name = name
        self.lines: list[list[Piece]] = [[]]
        for piece in pieces:
            self.lines[-1].append(piece)
            if piece.text.endswith("\n"):
                self.lines.append([])
        self.text = "".join(piece.text for line in self.lines for piece in line)

    def origin(self, line: int, column: int = 0) -> Place | None:
        place = None
        for text, place, is_verbatim in self.lines[line - 1] if 0 < line <= len(self.lines) else []:
            if column < len(text):
                return place._replace(column=place.column + column) if place and is_verbatim else place
            column -= len(text)
        return place

    def error_at_origin(self, message: str) -> str:
        """An error of the compiler, with each place in this text replaced by the user's own."""

        def excerpt(found: re.Match[str]) -> str:
            place = self.origin(int(found[1]), int(found[2]) - 1)
            return place.shown(len(found[3])) if place else found[0]

        name = re.escape(self.name)
        message = re.sub(rf"(?<=from ){name}, line (\d+)", self.line_at_origin, message)
        return re.sub(rf" *--> {name}, line (\d+), column (\d+)\n.*\n.*\n *\| *(\^*)", excerpt, message)

    def remark_at_origin(self, remark: str) -> str:
        """The same for a sentence of the prover, which names a line and no file."""
        return re.sub(r"(?<!, )\bline (\d+)", self.line_at_origin, self.error_at_origin(remark))

    def line_at_origin(self, found: re.Match[str]) -> str:
        place = self.origin(int(found[1]))
        return f"{place.file.name}, line {place.line}" if place else found[0]
