from contextlib import ExitStack
from pathlib import Path

import pytest
from books import needs
from serving import scripted, serving  # noqa: F401
from stage import Stage

from cellcite.addin.server.options import Options

_BROWSER = pytest.StashKey()


@pytest.fixture
def stage(request):
    """A fresh page in the one browser. An error in any of its scripts fails the test."""
    if _BROWSER not in request.config.stash:
        program = needs(program="chromium")
        needs(module="playwright")
        from playwright.sync_api import sync_playwright

        driver = sync_playwright().start()
        request.config.stash[_BROWSER] = driver, driver.chromium.launch(executable_path=program)
    stage = Stage(request.config.stash[_BROWSER][1])
    yield stage
    stage.context.close()
    assert stage.faults == []


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    """Playwright keeps an event loop running in this thread, so it must not outlive these tests."""
    if _BROWSER in item.config.stash and (nextitem is None or nextitem.path.parent != Path(__file__).parent):
        driver, browser = item.config.stash[_BROWSER]
        del item.config.stash[_BROWSER]
        browser.close()
        driver.stop()


@pytest.fixture
def serve():
    """Starts a server with these options, and gives its URL."""
    with ExitStack() as servers:
        yield lambda **options: servers.enter_context(serving(Options(**options)))
