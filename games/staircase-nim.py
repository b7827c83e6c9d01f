"""Staircase Nim: move one or more coins from a step to the step below. Coins that leave the first
step are out of play. Whoever cannot move loses."""

from itertools import product


def moves(steps):
    for i, coins in enumerate(steps):
        for moved in range(1, coins + 1):
            after = list(steps)
            after[i] -= moved
            if i > 0:
                after[i - 1] += moved
            yield tuple(after)


def positions(size):
    for count in range(1, size + 1):
        yield from product(range(size - count + 2), repeat=count)
