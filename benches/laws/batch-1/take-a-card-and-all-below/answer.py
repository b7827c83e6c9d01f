SOURCE = "Codeforces 914B Conan and Agasa play a Card Game (citation not checked)"
KIND = "sorted"
TARGET = "win"
SIZE = 10

def law(cards):
    return any(cards.count(c) % 2 for c in cards)

def far(rng):
    cards = [rng.randint(1, 10**5) for _ in range(rng.randint(5, 30))] * 2
    return tuple(sorted(cards + [rng.choice(cards) for _ in range(rng.choice((0, 0, 1, 2, 4)))]))
