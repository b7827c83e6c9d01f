"""The value is the whole part of |a/b - b/a|."""


def claim(a, b, sg):
    return sg == abs(a * a - b * b) // (a * b)
