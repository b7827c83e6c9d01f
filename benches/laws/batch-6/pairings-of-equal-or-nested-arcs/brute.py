"""Count the ways to pair 2n points on a line so that any two arcs are equally long, or one is inside the other."""

def answer(n):
    def extend(free, arcs):
        if not free:
            return 1
        a = free[0]
        fits = lambda b: all(b - a == d - c or b < d for c, d in arcs)
        return sum(extend([x for x in free[1:] if x != b], arcs + [(a, b)]) for b in free[1:] if fits(b))

    return extend(list(range(2 * n)), [])
