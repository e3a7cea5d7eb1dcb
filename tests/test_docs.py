"""The docs cannot fall behind the hooks or the public API."""

import ast
import dataclasses
import inspect
import re
import shlex
import subprocess
import sys

import pytest
from pages import ROOT, blocks_in, hook_example, page

import cellcite
from cellcite.addin.evaluation.tables import COLUMNS
from cellcite.core.plugging import hookspecs

HOOKS = [name for name, function in vars(hookspecs).items() if hasattr(function, "cellcite_spec")]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [cellcite, cellcite.plan, cellcite.testing]


def test_there_is_a_hook_for_each_kind_and_no_other():
    assert sorted(HOOKS) == sorted(f"register_{kind}" for kind in hookspecs.KINDS)


@pytest.mark.parametrize("hook", HOOKS)
def test_a_hook_is_documented_with_its_signature_and_an_example(hook):
    spec = getattr(hookspecs, hook)
    assert f"\n### {hook}({', '.join(inspect.signature(spec).parameters)})\n" in page("hooks")
    assert re.search(r"`\(.+?\) -> .+?`", spec.__doc__)[0] in page("hooks")
    assert f"def {hook}(" in hook_example(hook)


@pytest.mark.parametrize("hook", HOOKS)
def test_a_hook_has_a_test_of_its_example(hook):
    tests = (ROOT / "tests" / "plugins" / "test_hooks.py").read_text(encoding="utf-8")
    assert re.search(rf'^def test_{hook}_\w+\(.*\):\n    .*hook_example\("{hook}"\)', tests, re.MULTILINE)


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_every_public_name_exists_and_is_documented(module):
    text = page("hooks")
    assert all(getattr(module, name) is not None for name in module.__all__)
    assert [name for name in module.__all__ if not re.search(rf"`@?(cellcite\.)?{name}`", text)] == []


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys, cellcite; cellcite.hookimpl; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_every_figure_of_an_evaluation_is_documented():
    assert [column.key for column in COLUMNS if f"`{column.key}`" not in page("evaluating")] == []


def test_the_architecture_guide_names_real_files():
    paths = re.findall(r"`((?:core|plugins|addin)/[\w/.]*)`", page("architecture"))
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(path):
    for target, anchor in re.findall(
        r"\]\((?!\w+:)([\w./-]*)(?:#([\w-]+))?\)", path.read_text(encoding="utf-8")
    ):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_no_page_sends_its_reader_to_a_module_that_is_not_public():
    texts = [path.read_text(encoding="utf-8") for path in PAGES]
    assert re.findall(r"cellcite\.(?:core|addin|plugins)\.[\w.]+", "\n".join(texts)) == []


def test_the_three_lists_of_public_names_agree():
    module = ast.parse((ROOT / "__init__.py").read_text(encoding="utf-8"))
    imports = next(node for node in module.body if isinstance(node, ast.If)).body
    typed = {(node.module, each.asname or each.name) for node in imports for each in node.names}
    loaded = {(home, name) for home, names in cellcite._HOMES.items() for name in names.split()}
    assert typed == loaded | {(None, "plan"), ("addin.book", "open")}
    assert sorted(name for _, name in typed) == sorted(cellcite.__all__)


def test_every_setting_is_documented():
    names = [each.name for each in dataclasses.fields(cellcite.Settings)]
    assert [name for name in names if not re.search(rf"`\[?{name}[`.]", page("settings"))] == []


def printed_by(*arguments):
    options = {"cwd": ROOT, "check": True, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run([sys.executable, *arguments], **options).stdout


def test_the_readmes_first_command_and_its_program_give_the_answer_that_it_shows():
    blocks = blocks_in((ROOT / "README.md").read_text(encoding="utf-8"))
    program = next(block.code for block in blocks if block.language == "python")
    printed = printed_by("-c", program)
    assert program.endswith(f"\n# {printed}")
    command = shlex.split(blocks[0].code.partition("&& ")[2].splitlines()[0])
    assert printed.startswith(printed_by("-m", *command).splitlines()[0] + " [")
