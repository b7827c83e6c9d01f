"""Count the pairs a < n, b < m with a + b = a xor b."""

def answer(n, m):
    return sum(a + b == a ^ b for a in range(n) for b in range(m))
