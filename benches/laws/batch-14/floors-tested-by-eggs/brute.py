"""The most floors that t throws of e eggs can test."""

def answer(e, t):
    return 0 if e == 0 or t == 0 else answer(e - 1, t - 1) + 1 + answer(e, t - 1)
