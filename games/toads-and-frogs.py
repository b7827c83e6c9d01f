"""Toads and Frogs: Left moves a toad T to the right, and Right a frog F to the left. Each steps onto
an empty square, or jumps to one over an animal of the other kind. Whoever cannot move loses."""

from itertools import product

def rewritten(strip, before, after):
    for i in range(len(strip)):
        if strip.startswith(before, i):
            yield strip[:i] + after + strip[i + len(before) :]

def left_moves(strip):
    yield from rewritten(strip, "T.", ".T")
    yield from rewritten(strip, "TF.", ".FT")

def right_moves(strip):
    yield from rewritten(strip, ".F", "F.")
    yield from rewritten(strip, ".TF", "FT.")

def positions(size):
    for n in range(1, size + 1):
        for squares in product("TF.", repeat=n):
            yield "".join(squares)
