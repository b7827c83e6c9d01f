"""What the Python of a law may call. A law's source holds only the definitions that it needs."""

from itertools import groupby
from math import gcd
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
    if n < 2 or is_prime(n):
        return [n] if n > 1 else []
    divisor, shift = next((p for p in range(2, 200) if n % p == 0), n), 0
    while divisor == n:  # Pollard's rho
        slow, fast, divisor, shift = 2, 2, 1, shift + 1
        while divisor == 1:
            slow, fast = (slow * slow + shift) % n, ((fast * fast + shift) ** 2 + shift) % n
            divisor = gcd(slow - fast, n)
    return sorted(prime_factors(divisor) + prime_factors(n // divisor))


def runs(items: "Sequence[Any]") -> "list[list[Any]]":
    return [list(run) for _, run in groupby(items)]


def first_index(items: "Sequence[Any]", item: object) -> int:
    return items.index(item) if item in items else len(items)


def as_lists(items: "Sequence[Any]") -> "list[Any]":
    return [x if isinstance(x, int) or isinstance(items, str) else as_lists(x) for x in items]
