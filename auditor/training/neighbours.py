"""Tomek links, without searching for the neighbours that cannot be part of one."""

import numpy as np
from imblearn.under_sampling import TomekLinks

from auditor.arrays import Array

# Search time grows with the square of the rows, so beyond this links are sought within random blocks.
BLOCK_ROWS = 60_000


def nearest(queries: Array, points: Array, exclude: Array | None = None) -> Array:
    """For each query, the index of the closest point. `exclude` gives one point that each may not choose."""
    # |q - p|² without the |q|² that all points share, as one matrix product.
    targets = np.vstack([-2 * points.T, np.einsum("ij,ij->i", points, points)]).astype(np.float32)
    padded = np.column_stack([queries, np.ones(len(queries))]).astype(np.float32)
    found, step = np.empty(len(queries), np.intp), 48
    for start in range(0, len(queries), step):
        distances = padded[start : start + step] @ targets
        if exclude is not None:
            distances[np.arange(len(distances)), exclude[start : start + step]] = np.inf
        found[start : start + step] = distances.argmin(axis=1)
    return found


def tomek_links(points: Array, labels: Array, classes: list[int], seed: int) -> Array:
    """Which rows of these classes are each other's nearest neighbour with a row of the other class."""
    blocks = -(-len(labels) // BLOCK_ROWS)
    block_of = np.random.default_rng(seed).integers(blocks, size=len(labels))
    linked = np.zeros(len(labels), bool)
    for rows in (np.flatnonzero(block_of == block) for block in range(blocks)):
        linked[rows] = _links(points[rows], labels[rows], classes)
    return linked


def _links(points: Array, labels: Array, classes: list[int]) -> Array:
    # A link has one end in each class: search from the smaller, then only from the rows that it reached.
    neighbour = np.arange(len(labels))
    smaller = np.flatnonzero(labels == (labels.mean() <= 0.5))
    neighbour[smaller] = nearest(points[smaller], points, smaller)
    reached = np.setdiff1d(neighbour[smaller], smaller)
    neighbour[reached] = nearest(points[reached], points, reached)
    return np.asarray(TomekLinks.is_tomek(labels, neighbour, classes))
