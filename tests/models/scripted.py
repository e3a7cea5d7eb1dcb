"""A back end and reasoners that a test scripts, registered through the hooks as a third party's are."""

from types import ModuleType

from cellcite.core.models.model import Reply
from cellcite.core.pipeline import Pipeline
from cellcite.core.plugging.hookspecs import hookimpl
from cellcite.core.plugging.registry import Registry
from cellcite.core.settings import Settings
from cellcite.core.sheets.sheet import Sheet, Workbook
from cellcite.plugins import auto, layout, planner

COSTS = [
    ["Item", 2023, 2024],
    ["Rent", 1200, 1350],
    ["Travel", 300, 280],
    ["Salaries", 5000, 5400],
    ["Total", 6500, 7030],
]


class Script:
    """The model "script/any". Its steps are texts, replies, errors or functions; the last one repeats."""

    def __init__(self, *steps):
        self.steps, self.requests = list(steps), []

    def __call__(self, request):
        self.requests.append(request)
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        step = step(request) if callable(step) else step
        if isinstance(step, Exception):
            raise step
        return Reply(step) if isinstance(step, str) else step

    @property
    def prompts(self):
        return [request.text for request in self.requests]


def registry_of(script, reasoners=None, builders=None):
    plugin = ModuleType("scripted_plugin")

    def hook(things):
        def register_all(register):
            for name, thing in things.items():
                register(name, thing)

        return hookimpl(register_all)

    plugin.register_models = hook({"script": script})
    plugin.register_reasoners = hook(reasoners or {})
    plugin.register_builders = hook(builders or {})
    return Registry([layout, auto, planner, plugin])


def book_of(script, sheets=None, reasoners=None, builders=None, **settings):
    """A workbook in memory, asked through the planner and the scripted model unless the settings differ."""
    grids = sheets or {"Costs": COSTS}
    workbook = Workbook.of(*(Sheet(name, dict(enumerate(rows, 1))) for name, rows in grids.items()))
    chosen = Settings(**{"model": "script/any", "reasoner": "planner"} | settings)
    return Pipeline(workbook, chosen, registry_of(script, reasoners, builders))
