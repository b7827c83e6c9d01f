"""The named numbers, and the operators that build terms from small quantities.

Each is defined here alone: mexlab reads this file, and a law carries the definitions that it uses. The number
beside its type is the cost of choosing it, in bits. Its docstring completes `name(n) = ...`; without one it is written
in place. Every `//` here leaves no remainder, so it can also be done on residues. `comb` is 0 outside Pascal's
triangle.
"""

from fractions import Fraction
from math import comb, factorial, isqrt, prod
from typing import Annotated

from primitives import linear_recurrence, prime_factors, runs


def itself(n: int) -> Annotated[int, 0]:
    return n


def power(n: int, k: int) -> Annotated[int, 1]:
    return n**k  # type: ignore[no-any-return]


def binomial(n: int, k: int) -> Annotated[int, 2]:
    return comb(n, k)


def permutations(n: int) -> Annotated[int, 2]:
    return factorial(n)


def fibonacci(n: int) -> Annotated[int, 3]:
    """the Fibonacci number: 0, 1, 1, 2, 3, 5, ... from n = 0"""
    return linear_recurrence([1, 1], [0, 1], n)


def lucas(n: int) -> Annotated[int, 6]:
    """the Lucas number: 2, 1, 3, 4, 7, 11, ... from n = 0"""
    return linear_recurrence([1, 1], [2, 1], n)


def catalan(n: int) -> Annotated[int, 4]:
    """the Catalan number C(2n, n) / (n + 1)"""
    return comb(2 * n, n) // (n + 1)


def harmonic(n: int) -> Annotated[Fraction | int, 4]:
    """1 + 1/2 + ... + 1/n"""
    return sum(Fraction(1, i) for i in range(1, n + 1))


def derangements(n: int) -> Annotated[int, 5]:
    """how many permutations of n items leave none in its place"""
    i, count = 0, 1
    while i < n:
        i, count = i + 1, (i + 1) * count - (-1) ** i
    return count


def bell(n: int) -> Annotated[int, 6]:
    """the Bell number: in how many ways n items can be split into groups"""
    return 1 if n == 0 else sum(comb(n - 1, i) * bell(i) for i in range(n))


def partitions(n: int) -> Annotated[int, 6]:
    """in how many ways n is a sum of positive integers, in any order"""
    if n < 1:
        return 1 if n == 0 else 0
    return -sum(
        (-1) ** i * (partitions(n - i * (3 * i + 1) // 2) + partitions(n - i * (3 * i - 1) // 2))
        for i in range(1, isqrt(n) + 1)[::-1]
    )


def stirling2(n: int, k: int) -> Annotated[int, 5]:
    """the Stirling number of the second kind: in how many ways n items can be split into k groups"""
    return sum((-1) ** i * comb(k, i) * (k - i) ** n for i in range(k + 1)) // factorial(k)


def stirling1(n: int, k: int) -> Annotated[int, 6]:
    """the Stirling number of the first kind: how many permutations of n items have k cycles"""
    if k < 1 or k >= n:
        return 1 if k == n else 0
    return stirling1(n - 1, k - 1) + (n - 1) * stirling1(n - 1, k)


def eulerian(n: int, k: int) -> Annotated[int, 6]:
    """the Eulerian number: how many permutations of n items have k ascents"""
    return sum((-1) ** i * comb(n + 1, i) * (k + 1 - i) ** n for i in range(k + 1))


def totient(n: int) -> Annotated[int, 4]:
    """how many of 1, ..., n are coprime to n"""
    return prod(prod(run) - prod(run) // run[0] for run in runs(prime_factors(n)))


def mobius(n: int) -> Annotated[int, 4]:
    """0 if a square divides n, and otherwise -1 to the number of its prime factors"""
    return prod(-1 if len(run) == 1 else 0 for run in runs(prime_factors(n)))


def divisors(n: int) -> "list[int]":
    """the positive divisors of n"""
    low = [d for d in range(1, isqrt(n) + 1) if n % d == 0]
    return low + [n // d for d in low[::-1] if d * d != n]
