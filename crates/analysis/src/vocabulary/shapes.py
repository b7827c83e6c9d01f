"""Trees, graphs, grids and permutations"""

from primitives import (
    Edges,
    Graph,
    Grid,
    Item,
    Items,
    NumberGrid,
    NumberPairs,
    NumberRows,
    Numbers,
    Parameter,
    Permutation,
    Rows,
    Tree,
    first_index,
    order,
    runs,
    word,
    xor,
)


def depth(parent: Tree, v: int) -> int:
    """the number of edges from v up to the root"""
    return 0 if parent[v] < 0 else depth(parent, parent[v]) + 1


def reach(parent: Tree, v: int) -> int:
    """the number of edges from v down to its deepest leaf"""
    return max(reach(parent, child) + 1 for child, above in enumerate(parent) if above == v)


def weight(parent: Tree, v: int) -> int:
    """the number of vertices in the subtree of v"""
    return 1 + sum(weight(parent, child) for child, above in enumerate(parent) if above == v)


def is_matched_below(parent: Tree, v: int) -> bool:
    """whether v is matched to a child, when leaves are matched first"""
    return any(not is_matched_below(parent, child) for child, above in enumerate(parent) if above == v)


def relax(graph: Graph, best: Numbers, step: int) -> Numbers:
    """the least of best plus step times the distance, over all vertices, at each vertex"""
    before = best[:0]
    while before != best:
        before, best = best, [min([x] + [best[v] + step for v in near]) for x, near in zip(best, graph)]
    return best


def distances_from(graph: Graph, start: int) -> Numbers:
    """the distance from start to each vertex, or the number of vertices where there is no path"""
    return relax(graph, [0 if v == start else len(graph) for v in range(len(graph))], 1)


def nearer(graph: Graph, far: Numbers) -> Tree:
    """for each vertex a neighbour that is less far, or -1"""
    return [max([-1] + [w for w in near if far[w] < d]) for d, near in zip(far, graph)]


@word(0)
def graph_of(edges: Edges, n: Parameter) -> Graph:
    """the graph of the {edges}"""
    return [[x + y - v for x, y in edges if x == v or y == v] for v in range(n)]


@word(0)
def unrooted(parent: Tree) -> Graph:
    """the tree {parent} with no root"""
    return [[w for w, above in enumerate(parent) if above == v or w == parent[v]] for v in range(len(parent))]


@word(1)
def rooted(graph: Graph) -> Tree:
    """{graph} hung from vertex 0"""
    return nearer(graph, distances_from(graph, 0))


@word(1)
def degrees(graph: Graph) -> Numbers:
    """the degrees in {graph}"""
    return [len(near) for near in graph]


@word(2)
def components(graph: Graph) -> Numbers:
    """the component sizes of {graph}"""
    return [len(run) for run in runs(sorted(relax(graph, list(range(len(graph))), 0)))]


@word(1)
def distances(graph: Graph, start: Parameter) -> Numbers:
    """the distances from {start} in {graph}"""
    return distances_from(graph, start)


@word(2)
def diameter(graph: Graph) -> int:
    """the number of edges on a longest path in {graph}"""
    return max(distances_from(graph, first_index(distances_from(graph, 0), max(distances_from(graph, 0)))))


@word(1)
def depths(parent: Tree) -> Numbers:
    """the depths in {parent}"""
    return [depth(parent, v) for v in range(len(parent))]


@word(1)
def children(parent: Tree) -> Numbers:
    """the numbers of children in {parent}"""
    return [parent.count(v) for v in range(len(parent))]


@word(2)
def heights(parent: Tree) -> Numbers:
    """the heights of the subtrees of {parent}"""
    return [reach(parent, v) for v in range(len(parent))]


@word(2)
def subtrees(parent: Tree) -> Numbers:
    """the sizes of the subtrees of {parent}"""
    return [weight(parent, v) for v in range(len(parent))]


@word(2)
def leaf_depths(parent: Tree) -> Numbers:
    """the depths of the leaves of {parent}"""
    return [depth(parent, v) for v in range(len(parent)) if v not in parent]


@word(2)
def unmatched(parent: Tree) -> int:
    """how many vertices a largest matching of {parent} leaves out"""
    return len(parent) - 2 * sum(is_matched_below(parent, v) for v in range(len(parent)))


@word(2)
def cycles(p: Permutation) -> Numbers:
    """the cycle lengths of {p}"""
    return [len(run) for run in runs(sorted(relax([[x - min(p)] for x in p], list(range(len(p))), 0)))]


@order(1, "turned")
def transposed(grid: Grid) -> Grid:
    """{grid} transposed"""
    return [[row[j] for row in grid] for j in range(len(grid[0]))]


@word(1)
def squares_of(grid: Grid, k: Item) -> NumberPairs:
    """(row, column) pairs of {k} in {grid}"""
    width = len(grid[0])
    return [(i // width, i % width) for i in range(len(grid) * width) if grid[i // width][i % width] == k]


@word(2, "colour")
def corner_colour(grid: Grid) -> Items:
    """the cells of {grid} on the colour of its last corner"""
    width = len(grid[0])
    last = len(grid) + width
    return [grid[i // width][i % width] for i in range(len(grid) * width) if (i // width + i % width + last) % 2 == 0]


@word(2, "colour")
def other_colour(grid: Grid) -> Items:
    """the cells of {grid} off the colour of its last corner"""
    width = len(grid[0])
    last = len(grid) + width
    return [grid[i // width][i % width] for i in range(len(grid) * width) if (i // width + i % width + last) % 2 == 1]


@word(2)
def diagonal(grid: Grid) -> Items:
    """the cells on the main diagonal of {grid}"""
    return [row[i] for i, row in enumerate(grid) if i < len(row)]


@word(3)
def diagonal_xors(grid: NumberGrid) -> Numbers:
    """the xors along the rising diagonals of {grid}"""
    return [
        xor(row[d - i] for i, row in enumerate(grid) if 0 <= d - i < len(row))
        for d in range(len(grid) + len(grid[0]) - 1)
    ]


@word(1)
def row_lengths(rows: Rows) -> Numbers:
    """the row lengths of {rows}"""
    return [len(row) for row in rows]


@word(1)
def row_counts(rows: Rows, k: Item) -> Numbers:
    """the counts of {k} in the rows of {rows}"""
    return [row.count(k) for row in rows]


@word(1)
def row_sums(rows: NumberRows) -> Numbers:
    """the row sums of {rows}"""
    return [sum(row) for row in rows]


@word(2)
def row_xors(rows: NumberRows) -> Numbers:
    """the row xors of {rows}"""
    return [xor(row) for row in rows]


@word(2, "extreme")
def row_minima(rows: NumberRows) -> Numbers:
    """the row minima of {rows}"""
    return [min(row) for row in rows]


@word(2, "extreme")
def row_maxima(rows: NumberRows) -> Numbers:
    """the row maxima of {rows}"""
    return [max(row) for row in rows]


@word(1, "end")
def row_starts(rows: Rows) -> Items:
    """the items in the first column of {rows}"""
    return [row[0] for row in rows]


@word(1, "end")
def row_ends(rows: Rows) -> Items:
    """the items in the last column of {rows}"""
    return [row[-1] for row in rows]


@word(2)
def row_seconds(rows: Rows) -> Items:
    """the items in the second column of {rows}"""
    return [row[1] for row in rows]


@word(1)
def cells(grid: Grid) -> Items:
    """the cells of {grid}"""
    return [grid[i // len(grid[0])][i % len(grid[0])] for i in range(len(grid) * len(grid[0]))]
