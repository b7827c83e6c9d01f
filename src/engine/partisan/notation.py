"""The helpers of a law for `value` or `outcome`, in the part of Python that a law can hold."""

from fractions import Fraction

Char = str


def decimal(n: int) -> str:
    """the digits of n"""
    if n < 0:
        return "-" + decimal(-n)
    if n < 10:
        return "0123456789"[n : n + 1]
    return decimal(n // 10) + decimal(n % 10)


def denominator(x: Fraction) -> int:
    """the denominator of x, which is a power of two"""
    d = 1
    while x * d % 1 != 0:
        d = 2 * d
    return d


def numeral(x: Fraction) -> str:
    """x as an integer or a fraction"""
    if x % 1 == 0:
        return decimal(x // 1)
    return decimal(x * denominator(x) // 1) + "/" + decimal(denominator(x))


def counted(sign: str, count: int) -> str:
    """nothing for 0, the sign for 1, and else the sign and the count"""
    return sign[:count] if count < 2 else sign + decimal(count)


def infinitesimal(u: int, m: int) -> str:
    """u ups and the nimber *m"""
    return counted("^v"[:1] if u > 0 else "^v"[1:], abs(u)) + counted("**"[1:], m)


def game(x: Fraction, u: int, m: int) -> str:
    """the number x, plus u ups, plus the nimber *m, written as in the table"""
    if x == 0 and (u != 0 or m != 0):
        return infinitesimal(u, m)
    return numeral(x) + infinitesimal(u, m)


def winner(x: Fraction, u: int, m: int) -> Char:
    """the outcome of the number x, plus u ups, plus the nimber *m"""
    if x != 0:
        return "L" if x > 0 else "R"
    if u == 0:
        return "P" if m == 0 else "N"
    if abs(u) == 1 and m == 1:
        return "N"
    return "L" if u > 0 else "R"
