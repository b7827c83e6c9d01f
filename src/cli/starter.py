"""My game: take 1, 3 or 4 stones from the pile. Whoever cannot move loses."""

# "normal": whoever cannot move loses. "misere": whoever cannot move wins.
# "scoring": each move is `yield gain, position`, and the higher total wins.
PLAY = "normal"

# A constant can be replaced from the command line: --set 'TAKE=(2, 5, 7)'
TAKE = (1, 3, 4)


# The parameters are the position: integers, booleans, strings, or tuples of those.
def moves(n):
    # Yield each position that one move reaches.
    # With several parameters, yield a tuple:    yield a - 1, b
    # If the game falls apart, yield a list:     yield [left, right]
    for k in TAKE:
        if k <= n:
            yield n - k


# The rows of the table. A larger size must yield all that a smaller one does.
# Without this function, every parameter runs from 0 to size.
def positions(size):
    yield from range(size + 1)


# Optional: what the player who cannot move gets. 1 wins, 0 draws, -1 loses; or a final score.
# def ending(n):
#     return -1

# Optional: helpers of the position. They become columns, and hints for the search.
# def ones(n):
#     return bin(n).count("1")
# FEATURES = (ones,)
