"""Take stones in turn. Who makes the total taken a multiple of 3 loses. If the stones run out, the second wins."""
from itertools import combinations_with_replacement

def moves(stones, total, turn):
    for x in set(stones):
        i = stones.index(x)
        if (total + x) % 3:
            yield stones[:i] + stones[i + 1 :], (total + x) % 3, 1 - turn

def ending(stones, total, turn):
    return 1 if not stones and turn == 1 else -1

def positions(size):
    for n in range(1, size + 1):
        for stones in combinations_with_replacement(range(1, size // 3 + 4), n):
            yield stones, 0, 0
