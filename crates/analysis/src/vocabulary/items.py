"""Maps and tests of each item"""

from primitives import (
    Bound,
    Flags,
    Input,
    Item,
    Items,
    Modulus,
    Nimber,
    NumberPairs,
    Numbers,
    Pairs,
    Parameter,
    each,
    is_prime,
    prime_factors,
    valuation,
    word,
)


@each(3, "shift")
def lowered(xs: Numbers) -> Numbers:
    """x - 1 for each x in {xs}"""
    return [x - 1 for x in xs]


@each(4, "shift")
def raised(xs: Numbers) -> Numbers:
    """x + 1 for each x in {xs}"""
    return [x + 1 for x in xs]


@each(3)
def above(xs: Numbers, k: Bound) -> Numbers:
    """the amounts by which the {xs.items} exceed {k}"""
    return [max(x - k, 0) for x in xs]


@each(4)
def away(xs: Numbers, k: Bound) -> Numbers:
    """the distances of the {xs.items} from {k}"""
    return [abs(x - k) for x in xs]


@each(2)
def capped(xs: Numbers, k: Bound) -> Numbers:
    """min(x, {k}) for each x in {xs}"""
    return [min(x, k) for x in xs]


@each(2)
def rests(xs: Numbers, m: Modulus) -> Numbers:
    """the remainders of {xs} modulo {m}"""
    return [x % m for x in xs]


@each(3, "rounding")
def floors(xs: Numbers, m: Modulus) -> Numbers:
    """the quotients of {xs} by {m}"""
    return [x // m for x in xs]


@each(4, "rounding")
def ceilings(xs: Numbers, m: Modulus) -> Numbers:
    """the quotients of {xs} by {m}, rounded up"""
    return [(x + m - 1) // m for x in xs]


@each(5)
def squares(xs: Numbers) -> Numbers:
    """the squares of {xs}"""
    return [x * x for x in xs]


@each(4)
def ones(xs: Numbers) -> Numbers:
    """the numbers of binary ones in {xs}"""
    return [x.bit_count() for x in xs]


@each(4)
def widths(xs: Numbers) -> Numbers:
    """the numbers of binary digits in {xs}"""
    return [x.bit_length() for x in xs]


@each(3)
def twos(xs: Numbers) -> Numbers:
    """the exponents of 2 in {xs}"""
    return [valuation(x, 2) for x in xs]


@each(4)
def omegas(xs: Numbers) -> Numbers:
    """the numbers of prime factors of {xs}, with repeats"""
    return [len(prime_factors(x)) for x in xs]


@each(1, "member")
def firsts(pairs: Pairs) -> Items:
    """the first members of the {pairs}"""
    return [x for x, y in pairs]


@each(1, "member")
def seconds(pairs: Pairs) -> Items:
    """the second members of the {pairs}"""
    return [y for x, y in pairs]


@each(1)
def differences(pairs: NumberPairs) -> Numbers:
    """the differences, second minus first, of the {pairs}"""
    return [y - x for x, y in pairs]


@each(2)
def spans(pairs: NumberPairs) -> Numbers:
    """the distances within the {pairs}"""
    return [abs(x - y) for x, y in pairs]


@each(2)
def between(pairs: NumberPairs) -> Numbers:
    """the places strictly within each of the {pairs}"""
    return [abs(x - y) - 1 for x, y in pairs]


@each(2)
def sums(pairs: NumberPairs) -> Numbers:
    """the sums of the {pairs}"""
    return [x + y for x, y in pairs]


@each(2, "extreme")
def minima(pairs: NumberPairs) -> Numbers:
    """the minima of the {pairs}"""
    return [min(x, y) for x, y in pairs]


@each(2, "extreme")
def maxima(pairs: NumberPairs) -> Numbers:
    """the maxima of the {pairs}"""
    return [max(x, y) for x, y in pairs]


@each(2)
def xors(pairs: NumberPairs) -> Numbers:
    """the xors of the {pairs}"""
    return [x ^ y for x, y in pairs]


@each(3)
def products(pairs: NumberPairs) -> Numbers:
    """the products of the {pairs}"""
    return [x * y for x, y in pairs]


@word(1, "parity")
def odd(xs: Numbers) -> Flags:
    """are odd"""
    return [x % 2 == 1 for x in xs]


@word(1, "parity")
def even(xs: Numbers) -> Flags:
    """are even"""
    return [x % 2 == 0 for x in xs]


@word(1)
def equal(xs: Items, k: Item) -> Flags:
    """are {k}"""
    return [x == k for x in xs]


@word(2)
def unequal(xs: Items, k: Item) -> Flags:
    """are not {k}"""
    return [x != k for x in xs]


@word(1, "versus")
def greater(xs: Numbers, k: Bound) -> Flags:
    """exceed {k}"""
    return [x > k for x in xs]


@word(2, "versus")
def less(xs: Numbers, k: Bound) -> Flags:
    """are below {k}"""
    return [x < k for x in xs]


@word(2, "versus")
def at_least(xs: Numbers, k: Parameter) -> Flags:
    """are at least {k}"""
    return [x >= k for x in xs]


@word(2, "versus")
def at_most(xs: Numbers, k: Parameter) -> Flags:
    """are at most {k}"""
    return [x <= k for x in xs]


@word(1, "residue")
def multiple(xs: Numbers, m: Modulus) -> Flags:
    """are multiples of {m}"""
    return [x % m == 0 for x in xs]


@word(2, "residue")
def one_over(xs: Numbers, m: Modulus) -> Flags:
    """are 1 modulo {m}"""
    return [x % m == 1 for x in xs]


@word(2, "residue")
def one_short(xs: Numbers, m: Modulus) -> Flags:
    """are one short of a multiple of {m}"""
    return [x % m == m - 1 for x in xs]


@word(2)
def top_bit(xs: Numbers, k: Nimber) -> Flags:
    """have the highest bit of {k}"""
    return [x ^ k < x for x in xs]


@word(5)
def prime(xs: Numbers) -> Flags:
    """are prime"""
    return [is_prime(x) for x in xs]


@word(2)
def shared(xs: Input, ys: Input) -> Flags:
    """are in {ys}"""
    return [x in ys for x in xs]


@word(1, "same")
def differ(pairs: Pairs) -> Flags:
    """differ"""
    return [x != y for x, y in pairs]


@word(1, "same")
def agree(pairs: Pairs) -> Flags:
    """are equal"""
    return [x == y for x, y in pairs]


@word(2)
def both(pairs: Pairs, k: Item) -> Flags:
    """are both {k}"""
    return [x == k and y == k for x, y in pairs]


@word(3)
def only_first(pairs: Pairs, k: Item) -> Flags:
    """have {k} in the first place only"""
    return [x == k and y != k for x, y in pairs]


@word(2, "slope")
def rise(pairs: NumberPairs) -> Flags:
    """rise"""
    return [x < y for x, y in pairs]


@word(2, "slope")
def fall(pairs: NumberPairs) -> Flags:
    """fall"""
    return [x > y for x, y in pairs]
