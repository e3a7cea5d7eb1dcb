"""The examples, the generated one and the tutorial's, installed by pip in a temporary environment."""

import ast
import base64
import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import time
import venv
from urllib.request import Request, urlopen

import pytest
from books import needs, recalculated, write_book
from pages import ROOT, blocks_in, hook_example, page

import cellcite
from cellcite.addin.running import find_server
from cellcite.core.plugging.hookspecs import KINDS

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The docs' commands are for a POSIX shell.")

PACKAGES = ("cellcite-ratios", "cellcite-wbs", "cellcite-my-spread")
SALES = [["Item", 2021, 2022, 2024], ["Revenue", 1000, 1100, 1331], ["Costs", 700, 720, 800]]
# A file, a question, the plugin, and the answer's value, cells and a part of its reading.
ASKED = [
    (
        "report.xlsx",
        "Operating margin in Q3?",
        {"reasoner": "ratios"},
        (815 / 4004, ["F25", "F10"], "share of"),
    ),
    ("sales.xlsx", "CAGR of revenue", {"reasoner": "ratios"}, (0.1, ["D2", "B2"], "Revenue")),
    ("cellcite-wbs/tests/budget.csv", "what is in C8", {"builder": "wbs"}, (150, ["C8"], "Build, Review")),
    (
        "cellcite-my-spread/tests/sample.csv",
        "spread of price",
        {"reasoner": "my-spread"},
        (5, ["B3", "B2"], "Price"),
    ),
]


class Environment:
    """A virtual environment that sees this one's packages, and whose pip reaches no index."""

    def __init__(self, folder):
        venv.create(folder)
        own = sysconfig.get_path("purelib", "venv", {"base": folder})
        with open(os.path.join(own, "outer.pth"), "w") as file:
            file.writelines(f"import site; site.addsitedir({each!r})\n" for each in site.getsitepackages())
        self.python = folder / "bin" / "python"
        for command in ("pip", "pytest", "cellcite"):
            (folder / "bin" / command).write_text(f'#!/bin/sh\nexec "{self.python}" -P -m {command} "$@"\n')
            (folder / "bin" / command).chmod(0o755)

    @property
    def variables(self):
        # To pip, a "no" for this option means that there is no isolation.
        offline = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "no", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        return os.environ | offline | {"PATH": f"{self.python.parent}{os.pathsep}{os.environ['PATH']}"}

    def run(self, script, folder):
        command = ["sh", "-ec", script]
        done = subprocess.run(
            command, cwd=folder, env=self.variables, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr}"
        return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    needs(module="setuptools")
    folder = tmp_path_factory.mktemp("packages")
    for name in PACKAGES[:2]:
        shutil.copytree(ROOT / "examples" / name, folder / name)
    shutil.copy(ROOT / "examples" / "report.xlsx", folder)
    write_book(folder / "sales.xlsx", Sales=SALES)
    environment = Environment(tmp_path_factory.mktemp("environment"))
    wanted = " ".join(f"./{name}" for name in PACKAGES)
    environment.run(
        f"CELLCITE_HOME=home cellcite plugins new my_spread; pip install --no-deps {wanted}", folder
    )
    return environment, folder


def require_answer(answer, value, cells, words):
    assert answer["values"] == [pytest.approx(value)]
    assert sorted(cell.rpartition("!")[2] for cell in answer["cells"]) == sorted(cells)
    assert answer["formula"] and words in answer["reading"]


@pytest.mark.parametrize(("file", "question", "plugin", "expected"), ASKED)
def test_each_answers_on_the_command_line(installed, file, question, plugin, expected):
    environment, folder = installed
    options = " ".join(f"--{kind} {name}" for kind, name in plugin.items())
    out = environment.run(f'cellcite ask {file} "{question}" {options} --json', folder)
    require_answer(json.loads(out), *expected)


def test_each_answers_over_http(installed):
    environment, folder = installed
    command = [environment.python, "-m", "cellcite", "serve", "--http", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while not (server := find_server()):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            for file, question, plugin, expected in ASKED:
                upload = {"name": file, "data": base64.b64encode((folder / file).read_bytes()).decode()}
                body = json.dumps({"file": upload, "question": question, **plugin}).encode()
                request = Request(f"{server.url}/api/ask", body, {"Authorization": f"Bearer {server.token}"})
                with urlopen(request, timeout=60) as reply:
                    require_answer(json.load(reply), *expected)
        finally:
            process.terminate()


def test_they_are_listed_and_their_own_tests_pass(installed):
    environment, folder = installed
    listing = environment.run("cellcite plugins 2>&1", folder)
    assert all(f"{name} 0.1.0" in listing for name in PACKAGES) and "cellcite:" not in listing
    environment.run(f"pytest -q --rootdir . {' '.join(f'{name}/tests' for name in PACKAGES)}", folder)
    scores = environment.run(
        "cellcite eval tests/questions.jsonl --reasoner my-spread --json", folder / PACKAGES[2]
    )
    assert [json.loads(scores)[name] for name in ("top1", "cell_f1", "declined_unanswerable")] == [100] * 3


def test_they_import_only_the_public_api(installed):
    sources = [path.read_text() for name in PACKAGES for path in (installed[1] / name).rglob("*.py")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {name for name in modules if name.startswith("cellcite.")} == {"cellcite.plan", "cellcite.testing"}


def test_they_and_the_docs_pass_strict_mypy(installed, tmp_path):
    needs(module="mypy")
    (tmp_path / "cellcite").symlink_to(os.path.dirname(cellcite.__file__))
    files = {f"doc_{kind}.py": hook_example(f"register_{kind}") for kind in KINDS}
    files |= {block.file: block.code for block in blocks_in(page("tutorial")) if block.language == "python"}
    files["typo.py"] = "import cellcite\ncellcite.Verdikt\n"
    for name, code in files.items():
        (tmp_path / name).write_text(code)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "--no-error-summary"]
    command += [
        *tmp_path.glob("*.py"),
        *installed[1].glob("*/src/*/*.py"),
        *installed[1].glob("*/tests/*.py"),
    ]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    assert [error.partition(":")[0] for error in errors] == ["typo.py"], errors


def test_the_formula_of_a_cagr_gives_its_value_in_libreoffice(installed, tmp_path):
    environment, folder = installed
    environment.run(
        f'cellcite ask sales.xlsx "Revenue CAGR" --reasoner ratios --write --output {tmp_path}/a.xlsx', folder
    )
    (copy,) = recalculated(tmp_path / "out", tmp_path / "a.xlsx")
    assert cellcite.open(copy).workbook.sheet("Answers").value(2, 3) == pytest.approx(0.1)


def test_the_tutorial_works_from_an_empty_folder(tmp_path):
    needs(module="setuptools")
    environment, folder, outputs = Environment(tmp_path / "environment"), tmp_path / "empty", []
    folder.mkdir()
    for block in blocks_in(page("tutorial")):
        if block.file:
            (folder / block.file).write_text(block.code)
        else:
            outputs.append(environment.run(block.code, folder))
    asked, tested, measured, cascaded = outputs
    assert "cellcite-weighted 0.1.0" in asked and "\n2\n" in asked and "Formula" in asked
    assert "2 passed" in tested
    assert measured.splitlines()[2].split()[:5] == ["weighted", *["100.0"] * 4]
    assert (folder / "cellcite-eval.html").exists()
    assert cascaded.startswith("3\n") and "cascade: weighted, local" in cascaded


@pytest.mark.parametrize(
    ("name", "cause"), [("../up", "no name"), ("9lives", "no name"), ("local", "taken"), ("here", "already")]
)
def test_a_new_package_overwrites_nothing_and_takes_no_used_name(cli, tmp_path, name, cause):
    (tmp_path / "cellcite-here").mkdir()
    done = cli("plugins", "new", name)
    assert done.code == 2 and cause in done.err
    assert [path.name for path in tmp_path.rglob("*")] == ["cellcite-here"]
