"""Count the digits of the numbers from 1 to n."""

def answer(n):
    return sum(len(str(page)) for page in range(1, n + 1))
