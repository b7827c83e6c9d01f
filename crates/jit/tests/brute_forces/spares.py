"""Neighbours that are dropped after a look-up, beside some that are kept in other ways."""

def turns(word, seen):
    for k in range(len(word)):
        turned = word[k:] + word[:k]
        if turned in seen:
            continue
        yield turned

def answer(n):
    first = tuple(range(n))
    order, seen, kept, ends = [first], {first}, [], []
    for stack in order:
        for k in range(2, n + 1):
            flipped = stack[:k][::-1] + stack[k:]
            if k == 3:
                kept.append(flipped)
            if flipped not in seen:
                seen.add(flipped)
                order.append(flipped)
            elif k == 4:
                ends.append(flipped[1:])
    words = {"ab" * n + "c"}
    for _ in range(20):
        words |= set(list(turns(max(words)[1:] + "d", words)))
    weigh = lambda stacks: sum(i * x * (at % 7) for at, stack in enumerate(stacks) for i, x in enumerate(stack))
    return weigh(order) + 3 * weigh(kept) + 5 * weigh(ends) + sum(word.index("d") for word in words if "d" in word)

# 3; 10; 211; 3431; 43706; 534197
