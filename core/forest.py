"""Boosted decision trees, trained with LightGBM and run with numpy alone.

LightGBM takes longer to import than a whole answer may, so a booster is stored as plain arrays.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import PluginError

FORMAT = 1
_WALKS_AT_ONCE = 100_000  # samples times trees, so that the working arrays stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of every tree, end to end.

    A sample goes to `left[node]` when its `feature` is at most `threshold`, and else to the node after
    that one. A leaf leads to itself. Features are numeric and never NaN.
    """

    names: tuple[str, ...]
    outputs: int  # 1, or the number of classes, whose trees take turns
    depth: int
    roots: NDArray[np.intp]
    feature: NDArray[np.intp]
    threshold: NDArray[np.float32]
    left: NDArray[np.intp]
    value: NDArray[np.float32]

    def predict(self, samples: ArrayLike) -> NDArray[np.float64]:
        """Raw scores, before any sigmoid or softmax: one for each sample, or a row of one for each class."""
        table = np.ascontiguousarray(samples, np.float32).reshape(-1, len(self.names))
        step = max(1, _WALKS_AT_ONCE // len(self.roots))
        scores = np.zeros((len(table), self.outputs))
        for start in range(0, len(table), step):
            scores[start : start + step] = self._walk(table[start : start + step])
        return scores[:, 0] if self.outputs == 1 else scores

    def _walk(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        cells = table.ravel()
        starts = np.arange(len(table))[:, None] * table.shape[1]
        nodes = np.tile(self.roots, (len(table), 1))
        for _ in range(self.depth):
            beyond = cells.take(starts + self.feature.take(nodes)) > self.threshold.take(nodes)
            nodes = self.left.take(nodes) + beyond
        leaves = self.value.take(nodes).reshape(len(table), -1, self.outputs)
        return np.asarray(leaves.sum(axis=1, dtype=np.float64))

    @classmethod
    def load(cls, path: Path) -> "Forest":
        with np.load(path, allow_pickle=False) as stored:
            version, outputs, depth = stored["shape"].tolist()
            if version != FORMAT:
                raise PluginError(f"{path.name} was trained for another release. Reinstall Cellcite.")
            roots, feature, left = (stored[name].astype(np.intp) for name in ("roots", "feature", "left"))
            names = tuple(stored["names"].tolist())
            return cls(names, outputs, depth, roots, feature, stored["threshold"], left, stored["value"])

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            shape=np.array([FORMAT, self.outputs, self.depth]),
            names=np.array(self.names),
            roots=self.roots.astype(np.int32),
            feature=self.feature.astype(np.int16),
            threshold=self.threshold,
            left=self.left.astype(np.int32),
            value=self.value,
        )

    @classmethod
    def of(cls, booster: Any) -> "Forest":
        """The trees of a `lightgbm.Booster` that was trained on float32 features, none categorical."""
        model = booster.dump_model()
        nodes: list[tuple[int, float, int, float]] = []
        roots, depth = [], 0
        for tree in model["tree_info"]:
            root = len(nodes)
            roots.append(root)
            queue = [(tree["tree_structure"], 0)]
            for node, level in queue:
                depth = max(depth, level)
                if "leaf_value" in node:
                    nodes.append((0, np.inf, len(nodes), node["leaf_value"]))
                    continue
                nodes.append((node["split_feature"], node["threshold"], root + len(queue), 0.0))
                queue += [(node["left_child"], level + 1), (node["right_child"], level + 1)]
        feature, threshold, left, value = (np.array(part) for part in zip(*nodes, strict=True))
        names, outputs = tuple(model["feature_names"]), model["num_tree_per_iteration"]
        cuts = _rounded_down(threshold)
        return cls(names, outputs, depth, np.array(roots), feature, cuts, left, value.astype(np.float32))


def _rounded_down(thresholds: NDArray[np.float64]) -> NDArray[np.float32]:
    """As float32, such that every float32 sample falls on the same side as before."""
    near = thresholds.clip(-np.finfo(np.float32).max, np.inf).astype(np.float32)
    return np.where(near > thresholds, np.nextafter(near, np.float32(-np.inf)), near)
