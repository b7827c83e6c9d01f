"""Count the odd binomial coefficients in the first n rows."""

def answer(n):
    row, count = 1, 0
    for _ in range(n):
        count += bin(row).count("1")
        row ^= row << 1
    return count
