"""Take a letter from either end and put it in front of your word. The first player wins with the smaller word."""
from itertools import product

def start(row):
    return row, "", 0

def moves(row, held, lead):
    for letter, rest in ((row[0], row[1:]), (row[-1], row[:-1])) if row else ():
        if held:
            yield rest, "", (held < letter) - (held > letter) or lead
        else:
            yield rest, letter, lead

def ending(row, held, lead):
    return 1 if lead > 0 else -1

def positions(size):
    for n in range(2, size + 1, 2):
        for letters in product("abc", repeat=n):
            yield "".join(letters)
