"""A logistic line through counts."""

import numpy as np
from scipy.special import expit

from auditor.arrays import Array


def logistic_line(x: Array, positives: Array, negatives: Array) -> tuple[float, float]:
    """Intercept and slope. A slight ridge keeps them finite where the classes do not overlap."""
    rows, line = positives + negatives, np.zeros(2)
    line[0] = np.log((positives.sum() + 0.5) / (negatives.sum() + 0.5))

    def loss(candidate: Array) -> float:
        logit = candidate[0] + candidate[1] * x
        return float((rows * np.logaddexp(0, logit) - positives * logit).sum() + 1e-3 * candidate[1] ** 2 / 2)

    current = loss(line)
    for _ in range(50):
        rate = expit(line[0] + line[1] * x)
        error, weight = positives - rows * rate, rows * rate * (1 - rate)
        cross = (weight * x).sum()
        curvature = np.array([[weight.sum() + 1e-9, cross], [cross, (weight * x * x).sum() + 1e-3]])
        step = np.linalg.solve(curvature, [error.sum(), (error * x).sum() - 1e-3 * line[1]])
        while (after := loss(line + step)) > current and np.abs(step).max() > 1e-9:
            step /= 2
        line, current = line + step, after
        if np.abs(step).max() < 1e-5:
            break
    return float(line[0]), float(line[1])
