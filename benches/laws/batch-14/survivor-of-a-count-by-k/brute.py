"""Of n people in a ring every k-th leaves. Give the place of the last, from 0."""

def answer(n, k):
    ring, at = list(range(n)), 0
    while len(ring) > 1:
        at = (at + k - 1) % len(ring)
        ring.pop(at)
    return ring[0]
