"""Fit the head's two layers with AdamW, in plain numpy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blindread.seats.builtin.encoder import WIDTH, Vectors
from blindread.seats.builtin.head import Head

_BATCH = 512
_MOMENTUM, _SECOND_MOMENTUM = 0.9, 0.999


@dataclass(frozen=True, slots=True)
class Settings:
    units: int = 256
    epochs: int = 6
    learning_rate: float = 2e-3
    weight_decay: float = 0.1
    input_dropout: float = 0.2
    negative_share: float = 0.4
    """Right words far outnumber wrong ones, so each epoch sees a fresh share of them."""


def fit(
    vectors: NDArray[np.float16], wrong: NDArray[np.bool_], weights: Vectors, settings: Settings, seed: int
) -> Head:
    """A head that scores `wrong` words above the others. It has no thresholds yet."""
    rng = np.random.default_rng(seed)
    probe = vectors[rng.choice(len(vectors), 20_000)].astype(np.float32)
    mean, deviation = probe.mean(axis=0), probe.std(axis=0)
    parameters: list[Vectors] = [
        rng.standard_normal((WIDTH, settings.units), np.float32) / np.float32(WIDTH**0.5),
        np.zeros(settings.units, np.float32),
        rng.standard_normal(settings.units, np.float32) / np.float32(settings.units),
        np.zeros(1, np.float32),
    ]
    optimiser = _AdamW(parameters, settings.weight_decay)
    for epoch in range(settings.epochs):
        chosen = rng.permutation(np.flatnonzero(wrong | (rng.random(len(wrong)) < settings.negative_share)))
        for first in range(0, len(chosen), _BATCH):
            batch = chosen[first : first + _BATCH]
            inputs = (vectors[batch].astype(np.float32) - mean) / deviation
            inputs *= rng.random(inputs.shape, np.float32) >= settings.input_dropout
            inputs /= 1 - settings.input_dropout
            remaining = 1 - (epoch + first / len(chosen)) / settings.epochs
            gradients = _gradients(parameters, inputs, wrong[batch], weights[batch])
            optimiser.step(gradients, settings.learning_rate * remaining)

    # Standardising is linear, so the first layer absorbs it. The thresholds absorb the last bias.
    hidden, bias, output, _ = parameters
    return Head(hidden / deviation[:, None], bias - (mean / deviation) @ hidden, output, thresholds={})


def _gradients(parameters: list[Vectors], inputs: Vectors, wrong: NDArray[np.bool_], weights: Vectors) -> list[Vectors]:
    """Of the weighted logistic loss."""
    hidden, bias, output, offset = parameters
    active = np.maximum(inputs @ hidden + bias, 0)
    probability = (1 + np.tanh((active @ output + offset) / 2)) / 2
    error = (probability - wrong) * weights / len(inputs)
    upstream = np.outer(error, output) * (active > 0)
    return [inputs.T @ upstream, upstream.sum(axis=0), error @ active, error.sum(keepdims=True)]


class _AdamW:
    def __init__(self, parameters: list[Vectors], decay: float) -> None:
        self._state = [(values, np.zeros_like(values), np.zeros_like(values)) for values in parameters]
        self._decay = decay
        self._steps = 0

    def step(self, gradients: list[Vectors], rate: float) -> None:
        self._steps += 1
        correction = (1 - _SECOND_MOMENTUM**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for (values, first, second), gradient in zip(self._state, gradients, strict=True):
            first[:] += (1 - _MOMENTUM) * (gradient - first)
            second[:] += (1 - _SECOND_MOMENTUM) * (gradient**2 - second)
            values[:] -= rate * (correction * first / (np.sqrt(second) + 1e-8) + self._decay * values)
