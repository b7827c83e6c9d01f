"""Take any amount from the pile that has not been taken from it before."""

def start(n):
    return n, ()

def moves(n, used):
    for k in range(1, n + 1):
        if k not in used:
            yield n - k, tuple(sorted(x for x in used + (k,) if x <= n - k))
