"""Each of n + 2 rooms has one person. Count the head counts that k + 1 moves to another room can leave."""

def answer(n, k):
    rooms = n + 2
    states = {(1,) * rooms}
    for _ in range(k + 1):
        states = {
            tuple(count - (room == a) + (room == b) for room, count in enumerate(state))
            for state in states
            for a in range(rooms)
            for b in range(rooms)
            if a != b and state[a]
        }
    return len(states)
