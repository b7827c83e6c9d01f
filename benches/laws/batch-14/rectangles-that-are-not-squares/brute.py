"""Count the rectangles in an n by m grid that are not squares."""

def answer(n, m):
    return sum((n - w + 1) * (m - h + 1) for w in range(1, n + 1) for h in range(1, m + 1) if w != h)
