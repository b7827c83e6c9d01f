"""Count the two-colourings of an n by m grid in which each cell has at most one neighbour of its own colour."""

def answer(n, m):
    grid = [[0] * m for _ in range(n)]

    def like(r, c, end):
        near = ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
        return sum(0 <= i < n and 0 <= j < m and i * m + j <= end and grid[i][j] == grid[r][c] for i, j in near)

    def fill(at):
        if at == n * m:
            return 1
        r, c = divmod(at, m)
        ways = 0
        for grid[r][c] in (0, 1):
            if all(like(i, j, at) <= 1 for i, j in ((r, c), (r - 1, c), (r, c - 1)) if i >= 0 and j >= 0):
                ways += fill(at + 1)
        return ways

    return fill(0)
