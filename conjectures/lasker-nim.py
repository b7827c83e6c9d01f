"""The values are 1, 2, 4, 3, 5, 6, 8, 7, ..."""


def claim(n, sg):
    return n == 0 or sg == n + (-1, 0, 0, 1)[n % 4]
