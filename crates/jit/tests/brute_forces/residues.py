"""Loops that add residues, among them some whose lists turn out to hold other things."""

PRIME = 998244353
WIDE = 2**31 - 1

def answer(n):
    size = 60 * n
    ways, signed, rows = [1] + [0] * size, [WIDE - 1] * size, [[1] * size for _ in range(4)]
    for part in range(1, size):
        for s in range(part, size + 1):
            ways[s] = (ways[s] + ways[s - part]) % PRIME
        for t in range(size - 1, 1, -1):
            signed[t] = (signed[t] - signed[t - 1] + signed[t - 2]) % WIDE
    for i in range(1, 4):
        for j in range(1, size):
            rows[i][j] = (rows[i - 1][j] + rows[i][j - 1]) % 1009
    odd = [[3, 5, PRIME, -1, True, 10**30, 2**32][n]] * size
    for _ in range(30):
        for k in range(1, size):
            odd[k] = (odd[k] + odd[k - 1]) % PRIME
    return sum(ways) + sum(signed) + sum(rows[3]) + sum(odd) + s + t

# 153649742001; 269977209439; 513833407039; 711754867705; 1000000000000000000895183956790; 1078366306098
