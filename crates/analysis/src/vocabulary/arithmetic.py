"""Numbers, their digits, and classical sequences"""

from math import isqrt

from primitives import (
    Modulus,
    Numbers,
    Parameter,
    Quantity,
    Scalar,
    Step,
    Text,
    digits,
    prime_factors,
    word,
    zeckendorf,
)


def schwenk_terms(n: int, k: int) -> Numbers:
    """the terms up to n of 1, 2, ..., where each adds the least term that is at least a k-th of the last"""
    terms, j = [1], 0
    while terms[-1] < n:
        j = j + 1 if k * terms[j] < terms[-1] else j
        terms = terms + [terms[-1] + terms[j]]
    return terms


def fraenkel_units(n: int, s: int, t: int) -> Numbers:
    """the terms up to n of 1, s + t, ..., where each is s + t - 1 times the last plus s times the one before"""
    units = [1, s + t]
    while units[-2] <= n:
        units = units + [(s + t - 1) * units[-1] + s * units[-2]]
    return units


@word(0, "small")
def halves() -> Modulus:
    return 2


@word(1, "small")
def thirds() -> Modulus:
    return 3


@word(3, "small")
def quarters() -> Modulus:
    return 4


@word(1)
def successor(k: Parameter) -> Modulus:
    return k + 1


@word(1)
def both_turns(k: Parameter, m: Parameter) -> Modulus:
    return k + m


@word(1)
def quotient(n: Scalar, m: Modulus) -> Quantity:
    return n // m


@word(2)
def distance(n: Scalar, m: Scalar) -> Quantity:
    return abs(n - m)


@word(1)
def figures(s: Text) -> Numbers:
    """the digits of {s}"""
    return [ord(c) - 48 for c in s]


@word(3)
def decimal(n: Scalar) -> Numbers:
    """the decimal digits of {n}, lowest first"""
    return digits(n, 10)


@word(3)
def expansion(n: Scalar, m: Modulus) -> Numbers:
    """the digits of {n} in base {m}, lowest first"""
    return digits(n, m)


@word(3)
def factors(n: Scalar) -> Numbers:
    """the prime factors of {n}, with repeats"""
    return prime_factors(n)


@word(3)
def fibonacci_terms(n: Scalar) -> Numbers:
    """the Zeckendorf terms of {n}"""
    return zeckendorf(n)


@word(1, "wythoff")
def lower_wythoff(n: Quantity, t: Step) -> int:
    return ((2 - t) * n + isqrt((t**2 + 4) * n**2)) // 2


@word(2, "wythoff")
def upper_wythoff(n: Quantity, t: Step) -> int:
    return ((t + 2) * n + isqrt((t**2 + 4) * n**2)) // 2


@word(3)
def schwenk(n: Scalar, k: Step) -> int:
    """the least term of {n} as a greedy sum of the losing heaps, when a move takes at most {k} times the last"""
    rest, least = n, 0
    for term in schwenk_terms(n, k)[::-1]:
        if term <= rest:
            rest, least = rest - term, term
    return least


@word(3)
def partner(n: Scalar, s: Modulus, t: Step) -> int:
    """the partner of {n} among the pairs A = mex of all earlier, B = {s} * A + {t} * i, for i = 0, 1, ..."""
    units = fraenkel_units(n, s, t)
    rest, up, down, low = n, 0, 0, 0
    for i in range(len(units) - 1)[::-1]:
        digit = rest // units[i]
        if digit > 0:
            rest, up, down, low = rest % units[i], up + digit * units[i + 1], down + digit * units[i - 1], i
    return up if low % 2 == 0 else down


@word(0, "small")
def single() -> Step:
    return 1
