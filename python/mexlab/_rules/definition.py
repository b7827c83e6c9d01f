"""The source of a live function."""

from __future__ import annotations

import ast
import dis
import inspect
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Union

from .._native import Error
from .listing import File, Piece, Place

Node = Union[ast.FunctionDef, ast.Lambda]

# A line number that no file has. It shows which code object a lambda was compiled to.
MARK = 10**8


class Definition:
    """A function with its syntax tree, which is checked to be what Python compiled."""

    def __init__(self, function: FunctionType) -> None:
        self.function, code = function, function.__code__
        try:
            lines, _ = inspect.findsource(code)
        except (OSError, IndexError):
            raise Error(
                f"Python has kept no source for `{code.co_name}`, which was defined in {code.co_filename}\n"
                "help: define it in a file or a notebook, or give mexlab the rules as a string"
            ) from None
        self.file = File(file_name(code), [line.rstrip("\r\n") for line in lines])
        node = find_node(code, "\n".join(self.file.lines))
        if node is None:
            raise Error(
                f"{self.file.name} has changed since `{code.co_name}` was defined\n"
                "help: run it again, or reload it with importlib.reload"
            )
        self.node = node
        self.body: list[ast.stmt] | list[ast.expr] = node.body if isinstance(node.body, list) else [node.body]

    def outer_values(self) -> dict[str, object]:
        """The globals and the enclosing functions' variables that it reads, as they are now."""
        code, scope = self.function.__code__, self.function.__globals__
        reads = (step for each in nested(code) for step in dis.get_instructions(each) if step.opname == "LOAD_GLOBAL")
        values = {step.argval: scope[step.argval] for step in reads if step.argval in scope}
        for name, cell in zip(code.co_freevars, self.function.__closure__ or ()):
            try:
                values[name] = cell.cell_contents
            except ValueError:
                continue  # It has no value yet, which the compiler will say.
        return values

    def nodes(self) -> Iterator[ast.AST]:
        return (node for statement in self.body for node in ast.walk(statement))

    def start(self, node: ast.stmt | ast.expr | ast.arg) -> Place:
        return self.place(node.lineno, node.col_offset)

    def end(self, node: ast.stmt | ast.expr | ast.arg) -> Place:
        return self.place(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def place(self, line: int, byte: int) -> Place:
        return Place(self.file, line, len(self.file.lines[line - 1].encode()[:byte].decode()))

    def between(self, start: Place, end: Place) -> Iterator[Piece]:
        for line in range(start.line, end.line + 1):
            column, text = start.column if line == start.line else 0, self.file.lines[line - 1] + "\n"
            yield Piece(text[column : end.column if line == end.line else None], Place(self.file, line, column), True)


def file_name(code: CodeType) -> str:
    """A notebook's cell is named as its tracebacks name it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    label = getattr(getattr(shell, "compile", None), "format_code_name", lambda _: None)(code.co_filename)
    return " ".join(label) if label else code.co_filename


def find_node(code: CodeType, text: str) -> Node | None:
    """Several lambdas may share a line, and a file may have been edited. So each candidate is compiled and compared."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(text)
            for node in ast.walk(tree):
                if isinstance(node, ast.AsyncFunctionDef) and first_line(node) == code.co_firstlineno:
                    raise Error(f"`{node.name}` is async, and rules are plain functions")
                if not isinstance(node, (ast.FunctionDef, ast.Lambda)) or first_line(node) != code.co_firstlineno:
                    continue
                is_marked = isinstance(node, ast.Lambda)
                lines = node.lineno, node.end_lineno
                if is_marked:
                    node.lineno, node.end_lineno = MARK, MARK + 1
                compiled = compile(tree, "", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
                node.lineno, node.end_lineno = lines
                wanted = (code.co_name, MARK if is_marked else code.co_firstlineno)
                if any(
                    (each.co_name, each.co_firstlineno) == wanted and agree(each, code) for each in nested(compiled)
                ):
                    return node
        except SyntaxError:
            pass
    return None


def first_line(node: Node | ast.AsyncFunctionDef | ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def agree(compiled: CodeType, live: CodeType) -> bool:
    # pytest rewrites each `assert` into code with such names, so there is nothing to compare with.
    if any(name.startswith("@py") for code in nested(live) for name in code.co_names):
        return True
    return operations(compiled) == operations(live)


def operations(function: CodeType) -> list[object]:
    """What the code computes, less what differs when a notebook compiles each statement on its own."""
    found: list[object] = []
    for code in nested(function):
        found.append(code.co_varnames[: code.co_argcount])
        for step in dis.get_instructions(code):
            if step.opcode in dis.hasjrel or step.opcode in dis.hasjabs:
                found.append(step.opname)
            elif step.opname.startswith(("LOAD", "STORE")):
                found.append(None if isinstance(step.argval, CodeType) else step.argval)
            elif step.opname.startswith(("BINARY", "BUILD", "COMPARE", "CONTAINS", "INPLACE", "IS", "UNARY", "YIELD")):
                found.append((step.opname, step.argval))
    return found
