"""Nearest neighbours; and Tomek links, without searching for the neighbours that cannot be part of one."""

import numpy as np

from auditor.arrays import Array
from auditor.population.population import rarer_class

# Search time grows with the square of the rows, so beyond this links are sought within random blocks.
BLOCK_ROWS = 60_000
_ROUNDING = 0.01  # in standard deviations: more than single precision can be off by


def nearest(queries: Array, points: Array, exclude: Array | None = None) -> Array:
    """For each query, the index of the closest point. `exclude` gives one point that each may not choose."""
    # |q - p|² without the |q|² that all points share, as one matrix product.
    targets = np.vstack([-2 * points.T, np.einsum("ij,ij->i", points, points)]).astype(np.float32)
    padded = np.column_stack([queries, np.ones(len(queries))]).astype(np.float32)
    # Each step packs the points anew, which costs more the wider they are. A short one stays in the cache.
    found, step = np.empty(len(queries), np.intp), min(max(3 * points.shape[1], 48), 192)
    for start in range(0, len(queries), step):
        distances = padded[start : start + step] @ targets
        if exclude is not None:
            distances[np.arange(len(distances)), exclude[start : start + step]] = np.inf
        found[start : start + step] = distances.argmin(axis=1)
    return found


def several_nearest(queries: Array, points: Array, count: int) -> Array:
    """For each query, which is one of the points, the indices of the closest others."""
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=count + 1, algorithm="brute").fit(points)
    return np.asarray(search.kneighbors(queries, return_distance=False)[:, 1:])


def tomek_links(points: Array, labels: Array, classes: list[int], seed: int, synthetic_rows: int = 0) -> Array:
    """Which rows of these classes are each other's nearest neighbour with a row of the other class.

    The last `synthetic_rows` rows were made from real rows of their class. Knowing that only saves time.
    """
    blocks = -(-len(labels) // BLOCK_ROWS)
    block_of = np.random.default_rng(seed).integers(blocks, size=len(labels))
    linked = np.zeros(len(labels), bool)
    searched_class = labels[-1] if synthetic_rows else rarer_class(labels.mean())
    for rows in (np.flatnonzero(block_of == block) for block in range(blocks)):
        block, of_class = points[rows], labels[rows] == searched_class
        searched = of_class & ~_sheltered(block, of_class, rows >= len(labels) - synthetic_rows)
        neighbour = _neighbours(block, np.flatnonzero(searched), of_class)
        linked[rows] = (neighbour[neighbour] == np.arange(len(rows))) & (of_class[neighbour] != of_class)
    return linked & np.isin(labels, classes)


def _neighbours(points: Array, searched: Array, of_class: Array) -> Array:
    """A link has one end in each class: search from one, then only from the rows reached. The rest name themselves."""
    neighbour = np.arange(len(points))
    neighbour[searched] = nearest(points[searched], points, searched)
    reached = np.setdiff1d(neighbour[searched], np.flatnonzero(of_class))
    neighbour[reached] = nearest(points[reached], points, reached)
    return neighbour


def _sheltered(points: Array, of_class: Array, synthetic_rows: Array) -> Array:
    """A synthetic row and the nearest real one of its class shelter each other from a link with any row further off."""
    sheltered = np.zeros(len(points), bool)
    real, made, others = points[of_class & ~synthetic_rows], points[synthetic_rows], points[~of_class]
    if not (len(real) and len(made) and len(others)):
        return sheltered

    def to_others(rows: Array) -> Array:
        return np.asarray(np.linalg.norm(rows - others[nearest(rows, others)], axis=1))

    parent = nearest(made, real)
    to_parent = _ROUNDING + np.linalg.norm(made - real[parent], axis=1)
    clear = to_others(real)[parent]
    sheltered[np.flatnonzero(of_class & ~synthetic_rows)[parent[to_parent < clear]]] = True
    is_nearer = 2 * to_parent < clear  # the triangle inequality settles most without a search
    is_nearer[~is_nearer] = to_parent[~is_nearer] < to_others(made[~is_nearer])
    sheltered[synthetic_rows] = is_nearer
    return sheltered
