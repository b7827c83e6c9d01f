"""Classical sequences with one or two constants, whose terms follow no recurrence that a short table would show.

A family is a function of `n`, from 0, and of constants whose least and largest values stand beside their types.
mexlab reads this file and tries every choice. The docstring completes `name(n, ...) = ...`; without one the family is
written in place. A function that has no such constants only serves the families or another fitter.
"""

from math import isqrt
from typing import Annotated

from primitives import digits


def rounded_power(n: int, p: Annotated[int, 3, 20], q: Annotated[int, 2, 9]) -> int:
    return p**n // q**n  # type: ignore[no-any-return]


def power_digit_sum(n: int, c: Annotated[int, 2, 20], base: Annotated[int, 2, 10]) -> int:
    return sum(digits(c**n, base))


def continued_fraction(n: int, d: Annotated[int, 2, 1000]) -> int:
    """term n, from 0, of the continued fraction of sqrt(d)"""
    i, p, q = 0, 0, 1
    while i < n:
        rest = (isqrt(d) + p) // q * q - p
        i, p, q = i + 1, rest, (d - rest * rest) // q
    return (isqrt(d) + p) // q


def continuant(n: int, d: int, first: int, second: int) -> int:
    """x(n), where x(i) = (quotient i of sqrt(d)) * x(i - 1) + x(i - 2), from x(-2) = first and x(-1) = second"""
    i, p, q, before, last = 0, 0, 1, first, second
    while i <= n:
        term = (isqrt(d) + p) // q
        rest = term * q - p
        i, p, q, before, last = i + 1, rest, (d - rest * rest) // q, last, term * last + before
    return last


def convergent_numerator(n: int, d: Annotated[int, 2, 1000]) -> int:
    """the numerator of convergent n, from 0, of the continued fraction of sqrt(d)"""
    return continuant(n, d, 0, 1)


def convergent_denominator(n: int, d: Annotated[int, 2, 1000]) -> int:
    """the denominator of convergent n, from 0, of the continued fraction of sqrt(d)"""
    return continuant(n, d, 1, 0)


def reciprocal_digit(n: int, q: Annotated[int, 3, 1000]) -> int:
    """digit n, from 0, after the decimal point of 1/q"""
    return 10 * (10**n % q) // q  # type: ignore[no-any-return]


def power_residue(n: int, c: Annotated[int, 2, 12], m: Annotated[int, 3, 200]) -> int:
    return c**n % m  # type: ignore[no-any-return]


def root_digit(n: int, c: Annotated[int, 2, 100], k: Annotated[int, 2, 20]) -> int:
    """digit n of the k-th root of c, where digit 0 is the one before the decimal point"""
    # Newton's method falls to the root from any start above it.
    y = 10**n << (c.bit_length() + k - 1) // k
    x = y + 1
    while y < x:
        x, y = y, ((k - 1) * y + c * 10 ** (k * n) // y ** (k - 1)) // k
    return x % 10  # type: ignore[no-any-return]


def is_represented(n: int, a: int, b: int, c: int) -> bool:
    """whether n = a * x^2 + b * x * y + c * y^2 for some integers x and y"""
    gap = 4 * a * c - b * b
    most = isqrt(4 * a * n // gap)
    return any(
        isqrt(4 * a * n - gap * y * y) ** 2 == 4 * a * n - gap * y * y
        and (isqrt(4 * a * n - gap * y * y) - b * y) % (2 * a) == 0
        for y in range(-most, most + 1)
    )
