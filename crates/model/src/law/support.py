"""What the Python of a law may call. A law's source holds only the definitions that it needs."""

from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from math import comb, gcd
from typing import Any, Sequence


def valuation(n: int, base: int) -> int:
    count = 0
    while n and n % base == 0:
        n, count = n // base, count + 1
    return count


def digits(n: int, base: int) -> "list[int]":
    n, lowest_first = abs(n), []
    while n:
        n, digit = divmod(n, base)
        lowest_first.append(digit)
    return lowest_first


def zeckendorf(n: int) -> "list[int]":
    small, large = 1, 2
    while large <= n:
        small, large = large, small + large
    terms = []
    while n > 0:
        if small <= n:
            n -= small
            terms.append(small)
        small, large = large - small, small
    return terms[::-1]


def is_prime(n: int) -> bool:
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)  # exact below 3 * 10**23
    if n < 2 or any(n % p == 0 for p in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(pow(a, odd, n) == 1 or any(pow(a, odd << i, n) == n - 1 for i in range(twos)) for a in bases)


def prime_factors(n: int) -> "list[int]":
    found, p = [], 2
    while p < 200 and p * p <= n:
        if n % p:
            p += 1 + p % 2
        else:
            found.append(p)
            n //= p
    if n < p * p or is_prime(n):
        return found + [n] if n > 1 else found
    divisor, shift = n, 0
    while divisor == n:  # Pollard's rho
        slow, fast, divisor, shift = 2, 2, 1, shift + 1
        while divisor == 1:
            slow, fast = (slow * slow + shift) % n, ((fast * fast + shift) ** 2 + shift) % n
            divisor = gcd(slow - fast, n)
    return found + sorted(prime_factors(divisor) + prime_factors(n // divisor))


def runs(items: "Sequence[Any]") -> "list[list[Any]]":
    return [list(run) for _, run in groupby(items)]


def first_index(items: "Sequence[Any]", item: object) -> int:
    return items.index(item) if item in items else len(items)


def as_lists(items: "Sequence[Any]", depth: int) -> "list[Any]":
    return [as_lists(x, depth - 1) for x in items] if depth > 1 else list(items)


def binomial(n: int, k: int) -> int:
    return comb(n, k) if 0 <= k <= n else 0


def inverse(x: "int | Fraction", modulus: int) -> int:
    return x.denominator * pow(x.numerator, -1, modulus) % modulus


@lru_cache(None)
def factorial_table(modulus: int) -> "list[int]":
    return [1]  # grows as it is used


def factorial_mod(n: int, modulus: int) -> int:
    if n >= modulus:
        return 0
    table = factorial_table(modulus)
    for i in range(len(table), n + 1):
        table.append(table[-1] * i % modulus)
    return table[n]


def binomial_mod(n: int, k: int, prime: int) -> int:
    if not 0 <= k <= n:
        return 0
    if n >= prime:  # Lucas's theorem
        return binomial_mod(n // prime, k // prime, prime) * binomial_mod(n % prime, k % prime, prime) % prime
    if min(k, n - k) <= 64:
        return comb(n, k) % prime
    return factorial_mod(n, prime) * pow(factorial_mod(k, prime) * factorial_mod(n - k, prime), -1, prime) % prime


def linear_recurrence(coefficients: "Sequence[Any]", initial: "Sequence[Any]", n: int, modulus: int = 0) -> "Any":
    def times(a: "Sequence[Any]", b: "Sequence[Any]") -> "list[Any]":
        product = [0] * (len(a) + len(b) - 1)
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                product[i + j] += x * y
        return [x % modulus for x in product] if modulus else product

    below = [1] + [-c for c in coefficients]
    above = times(initial, below)[: len(initial)]
    while n > 0:  # Bostan and Mori: keep the even or the odd part of the generating function
        mirrored = [-c if i % 2 else c for i, c in enumerate(below)]
        above, below, n = times(above, mirrored)[n % 2 :: 2], times(below, mirrored)[::2], n // 2
    return above[0] if above else 0
