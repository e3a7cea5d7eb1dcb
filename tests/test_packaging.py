"""What users install holds the whole product, and answers from outside the checkout."""

import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from books import needs, write_book

ROOT = Path(__file__).parent.parent
FOLDERS = ("core", "plugins", "addin", "manifests")


def source_files():
    files = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    return [
        path.relative_to(ROOT) for path in files if "__pycache__" not in path.parts and path.name[0] != "."
    ]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are checked."""
    needs(module="build")
    copy = tmp_path_factory.mktemp("checkout") / "any-name"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "node_modules", "build", "*.egg-info"))
    subprocess.run([sys.executable, "-m", "build"], cwd=copy, check=True, capture_output=True)
    return next((copy / "dist").glob("*.whl"))


def test_the_list_of_packages_is_complete():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(("cellcite", *path.parent.parts)) for path in source_files() if path.name == "__init__.py"
    }
    assert set(listed) == {name for name in found if ".templates." not in name} | {"cellcite"}


def test_the_wheel_has_every_file_and_one_top_level_name(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {f"cellcite/{path.as_posix()}" for path in source_files()} <= names
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"cellcite"}


def test_the_installed_wheel_answers(wheel, tmp_path):
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel], check=True
    )
    write_book(
        tmp_path / "fruit.xlsx", Stock=[["Fruit", "Crates"], ["Pears", 12], ["Plums", 30], ["Figs", 7]]
    )
    program = (
        "import sys; sys.path.insert(0, 'site'); import cellcite, json;"
        "answer = cellcite.open('fruit.xlsx').ask('How many crates of plums?');"
        "print(json.dumps([cellcite.__file__, answer.cells]))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, capture_output=True)
    home, cells = json.loads(done.stdout)
    assert (tmp_path / home).is_relative_to(site)
    assert cells == ["Stock!B3"]
