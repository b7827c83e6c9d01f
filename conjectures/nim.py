"""Bouton: the piles xor."""

from functools import reduce
from operator import xor


def claim(piles, sg):
    return sg == reduce(xor, piles)
