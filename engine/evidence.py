"""Every answer reweighs every case by how likely that answer is for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.cases import CaseBase
from engine.spec import Spec

OWN = 0.7
MISTAKEN = 0.08


@dataclass(frozen=True)
class Evidence:
    members: NDArray[np.float64]
    edges: list[NDArray[np.float64]]
    likelihoods: list[NDArray[np.float64]]
    weights: NDArray[np.float64]
    unfamiliar: float = 0.0

    def after(self, feature: int, value: float) -> "Evidence":
        level = np.searchsorted(self.edges[feature], value)
        weights = self.weights * self.likelihoods[feature][:, level]
        return replace(self, weights=weights / weights.sum())

    @property
    def shares(self) -> NDArray[np.float64]:
        return self.members @ self.weights

    def nearest(self, count: int) -> list[tuple[int, float]]:
        rows = np.argsort(-self.weights, kind="stable")[:count]
        return [(int(row), self.weights[row] / self.weights[rows[0]]) for row in rows]

    def gains(self, features: Sequence[int]) -> NDArray[np.float64]:
        joints = [(self.members * self.weights) @ self.likelihoods[f] for f in features]
        return np.array([_bits(j.sum(0)) + _bits(j.sum(1)) - _bits(j) for j in joints])


def weigh(spec: Spec, cases: CaseBase) -> Evidence:
    members = np.eye(len(spec.outcomes))[cases.outcomes].T
    edges, likelihoods = [], []
    for feature, column in zip(spec.features.values(), cases.values, strict=True):
        cuts = np.arange(len(feature.options) - 1) + 0.5
        if feature.numeric:
            cuts = np.unique(np.nanquantile(column, [0.2, 0.4, 0.6, 0.8]))
        own = np.eye(len(cuts) + 1)[np.searchsorted(cuts, column)] * ~np.isnan(column)[:, None]
        usual = members @ own + 0.01
        usual = (usual / usual.sum(1, keepdims=True))[cases.outcomes]
        true = OWN * own + (1 - OWN * own.sum(1, keepdims=True)) * usual
        edges.append(cuts)
        likelihoods.append((1 - MISTAKEN) * true + MISTAKEN / (len(cuts) + 1))
    return Evidence(members, edges, likelihoods, cases.weights / cases.weights.sum())


def _bits(shares: NDArray[np.float64]) -> float:
    return float(-(shares * np.log2(shares + 1e-300)).sum())
