import numpy as np
import pytest
from books import needs

from cellcite.core.forest import Forest


@pytest.mark.parametrize("task", [{"objective": "binary"}, {"objective": "multiclass", "num_class": 3}])
def test_a_stored_forest_scores_as_its_booster_does(task, tmp_path):
    needs(module="lightgbm")
    import lightgbm

    samples = np.random.default_rng(0).normal(size=(500, 4)).round(1).astype(np.float32)
    labels = (samples[:, 0] > samples[:, 1]) * 1 + (samples[:, 2] > 0) * ("num_class" in task)
    booster = lightgbm.train(task | {"verbose": -1, "num_threads": 1}, lightgbm.Dataset(samples, labels), 20)
    Forest.of(booster).save(tmp_path / "forest.npz")
    scores = Forest.load(tmp_path / "forest.npz").predict(samples)
    assert scores == pytest.approx(booster.predict(samples, raw_score=True), abs=1e-5)
