"""Octal game: digit k of CODE says what may be left after taking k beans from one heap. Its bit 1
allows nothing, bit 2 one heap, and bit 4 two heaps. Whoever cannot move loses."""

CODE = "0.77"

assert CODE[:2] in ("0.", "4.") and all(d in "01234567" for d in CODE[2:]), "CODE is 0. or 4. and digits 0 to 7"


def moves(n):
    for take, digit in enumerate(CODE[0] + CODE[2:]):
        allowed, rest = int(digit), n - take
        if allowed & 1 and rest == 0:
            yield []
        if allowed & 2 and rest > 0:
            yield rest
        if allowed & 4:
            for part in range(1, rest // 2 + 1):
                yield [part, rest - part]
