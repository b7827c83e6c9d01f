"""Press one of your own buttons or a shared one. Each button can be pressed once."""

def moves(mine, theirs, shared):
    if mine:
        yield theirs, mine - 1, shared
    if shared:
        yield theirs, mine, shared - 1
