"""What the words of the vocabulary are made of: sorts, stages, and the operators of a law.

A word is a function with a decorator. The decorator gives its stage, its cost, and perhaps a family
of alternatives. Its docstring is its phrase, in which `{xs}` stands for an argument, `{xs.items}` for
its items, and `{flags.subject}` for the items that flags describe. A `fold` is too general to give
its name to a feature. A function with no decorator is a helper.

In a law, `min` and `max` of an empty list are 0.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar

# Lists. A sort with "Number" in its name excludes strings.
Items: TypeAlias = list[Any]
Numbers: TypeAlias = list[int]
Letters: TypeAlias = list[str]
Text: TypeAlias = list[str]  # A string of decimal digits.
Flags: TypeAlias = list[bool]
Pairs: TypeAlias = list[tuple[Any, Any]]
NumberPairs: TypeAlias = list[tuple[int, int]]
Rows: TypeAlias = list[list[Any]]
NumberRows: TypeAlias = list[list[int]]

# Inputs that have one of these shapes on every row.
Input: TypeAlias = list[Any]
Permutation: TypeAlias = list[int]
Tree: TypeAlias = list[int]  # Each vertex's parent, and -1 for a root.
Edges: TypeAlias = list[tuple[int, int]]
Graph: TypeAlias = list[list[int]]  # Each vertex's neighbours.
Grid: TypeAlias = list[list[Any]]
NumberGrid: TypeAlias = list[list[int]]

# Single values.
Parameter: TypeAlias = int  # An integer of the position.
Scalar: TypeAlias = int  # The same, in a position that has no lists.
Quantity: TypeAlias = int  # A scalar, or plain arithmetic on some.
Modulus: TypeAlias = int  # A parameter or a small constant to divide by.
Step: TypeAlias = int  # A modulus, or 1.
Bound: TypeAlias = int  # A parameter, a small constant or a cheap feature to compare items with.
Item: TypeAlias = Any  # A bound, a nimber or a letter.
Nimber: TypeAlias = int

# Sorts that depend on the first argument.
Subject: TypeAlias = list[Any]  # The list that its flags describe.
Aligned: TypeAlias = list[Any]  # An input of the same length.
Kin: TypeAlias = int  # A feature that differs from it only in words of one family.

_F = TypeVar("_F")

def order(cost: int, family: str = ...) -> Callable[[_F], _F]: ...
def select(cost: int, family: str = ...) -> Callable[[_F], _F]: ...
def reshape(cost: int, family: str = ...) -> Callable[[_F], _F]: ...
def each(cost: int, family: str = ...) -> Callable[[_F], _F]: ...
def fold(cost: int, family: str = ...) -> Callable[[_F], _F]: ...
def word(cost: int, family: str = ...) -> Callable[[_F], _F]: ...

# The operators of a law that Python lacks.
def bitwise_or(items: Iterable[int]) -> int: ...
def digits(n: int, base: int) -> list[int]: ...
def distinct(items: Items) -> Items: ...
def first_index(items: Items, item: Any) -> int: ...
def gcd_of(items: Iterable[int]) -> int: ...
def is_prime(n: int) -> bool: ...
def linear_recurrence(coefficients: list[int], initial: list[int], n: int) -> int: ...
def prime_factors(n: int) -> list[int]: ...
def runs(items: Items) -> Rows: ...
def valuation(n: int, base: int) -> int: ...
def xor(items: Iterable[int]) -> int: ...
def zeckendorf(n: int) -> list[int]: ...
