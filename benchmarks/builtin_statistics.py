"""The statistics in the `builtin` benchmark's tables."""

import math

import numpy as np
from numpy.typing import NDArray

_Z = 1.96
_RESAMPLES = 200


def wilson(hits: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    centre, spread = hits + _Z**2 / 2, _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    return (centre - spread) / (trials + _Z**2), (centre + spread) / (trials + _Z**2)


def share(hits: int, trials: int) -> str:
    if not trials:
        return "none"
    low, high = wilson(hits, trials)
    return f"{hits / trials:.0%} ({100 * low:.0f}–{100 * high:.0f}) of {trials:,}"


def per_thousand(hits: int, trials: int) -> str:
    low, high = wilson(hits, trials)
    return f"{1000 * hits / trials:.1f} ({1000 * low:.1f}–{1000 * high:.1f}) in {trials:,}"


def auc(scores: NDArray[np.float64], wrong: NDArray[np.bool_]) -> float:
    """The chance that a wrong word scores above a right one. A tie counts half."""
    right = np.sort(scores[~wrong])
    below, not_above = np.searchsorted(right, scores[wrong], "left"), np.searchsorted(right, scores[wrong], "right")
    return float((below + not_above).mean() / 2 / len(right))


def auc_interval(
    scores: NDArray[np.float64], wrong: NDArray[np.bool_], groups: NDArray[np.str_]
) -> tuple[float, float]:
    """The 95% interval, from resampling whole groups of words."""
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    draws = np.random.default_rng(0).integers(len(members), size=(_RESAMPLES, len(members)))
    samples = (np.concatenate([members[index] for index in draw]) for draw in draws)
    low, high = np.quantile([auc(scores[rows], wrong[rows]) for rows in samples], [0.025, 0.975])
    return float(low), float(high)
