import json
import subprocess
import sys
from pathlib import Path

from books import needs

from cellcite.plugins.local.model import Model, shipped

TRAINING = Path(__file__).parents[2] / "benchmarks" / "training"


def test_training_gives_a_model_with_the_features_of_the_shipped_one(tmp_path):
    """So the command still runs, and no feature has changed since the shipped model was trained."""
    needs(module="lightgbm")
    needs(module="torch")
    stand_in = tmp_path / "hitab-train"
    subprocess.run([sys.executable, TRAINING / "generate", stand_in, "--books", "3"], check=True)
    command = [TRAINING / "train.py", tmp_path, "--books", "10", "--jobs", "1", "--out", tmp_path / "model"]
    command += ["--written", TRAINING / "written" / "lists-1.txt"]
    subprocess.run([sys.executable, *command], check=True)
    fresh, old = Model.load(tmp_path / "model"), shipped()
    assert fresh.lines.forest.names == old.lines.forest.names
    assert fresh.drafts.forest.names == old.drafts.forest.names
    assert fresh.judge.names == old.judge.names
    assert 0.5 <= json.loads((tmp_path / "model" / "bar.json").read_text())["bar"] < 1
