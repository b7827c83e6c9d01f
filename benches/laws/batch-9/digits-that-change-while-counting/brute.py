"""Count the decimal digits that change while adding 1 to low, k times."""

def answer(low, k):
    return sum(x // 10**i != (x + 1) // 10**i for x in range(low, low + k) for i in range(10))
