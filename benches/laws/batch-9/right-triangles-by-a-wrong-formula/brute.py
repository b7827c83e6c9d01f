"""Count the Pythagorean triples a <= b <= c <= n that also have c = a^2 - b."""

def answer(n):
    return sum(a * a - b <= n and a * a + b * b == (a * a - b) ** 2 and b <= a * a - b
               for a in range(1, n + 1) for b in range(a, n + 1))
