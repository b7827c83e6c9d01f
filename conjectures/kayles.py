"""Period 12 from 71 pins on."""


def claim(n, sg):
    return n < 71 or sg == (4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7)[n % 12]
