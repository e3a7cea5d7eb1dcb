"""The source of small plugins by a third party."""

from threading import Event

COSTS = [["Item", 2023, 2024], ["Rent", 1200, 1350], ["Travel", 300, None], ["Salaries", 5000, 5400]]
PRELUDE = "import sys\nfrom cellcite import *\nfrom cellcite.plan import *\n"
RENT = """return Verdict((Candidate(parse_plan('"C2"', "Costs")),))"""
HANG = "import outsiders; outsiders.released.wait(30)"

released = Event()


def offering(kind, name, body, arguments="question, run"):
    """The source of a plugin with one function, whose body is one line."""
    hook = f"@hookimpl\ndef register_{kind}(register):\n    register({name!r}, work, 'Does {name}')\n"
    return f"{PRELUDE}def work({arguments}):\n    {body}\n{hook}"
