"""A workbook from a domain, its questions, and a whole set of them."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from .ask_crosstabs import CrosstabDraft
from .ask_registers import RegisterDraft
from .crosstabs import Crosstab, make_crosstab
from .drafts import Found, Unsuitable, require
from .draw_crosstabs import draw_crosstab
from .draw_registers import draw_form, draw_register
from .pages import Look, Page, save
from .registers import Register, make_register
from .wording import HERE, Section, Sections, Voice, read, split

QUESTIONS_PER_BOOK = 20
UNANSWERABLE = 0.12
OWN_WORDING = 0.45
DISTRACTED = 0.3
TRIES = 12
FIRMS = ("@company", "@brand")
# The corpus's kind for each operation, or for its variant after the colon; the rest are arithmetic.
KINDS = {
    "lookup": ("get", "both"),
    "list": ("list", "meeting", "under", "along"),
    "aggregate": ("sum", "mean", "median", "count", "distinct", "span", "add"),
    "extreme": ("extreme", "rank", "best", "mover"),
    "compare": ("check", "either", "exceeds", "rose"),
}
Question = dict[str, Any]


@dataclass(frozen=True)
class Subject:
    """A drawn table, with its domain's own templates and the language's general ones for its shape."""

    table: Register | Crosstab
    own: Section
    general: Section


def generate(out: Path, books: int, seed: int = 0, questions: int = QUESTIONS_PER_BOOK) -> Path:
    """Write `out`/books/ and `out`/questions.jsonl, and give the latter. A seed always gives the same set."""
    domains = sorted((HERE / "domains").glob("*.ini"))
    (out / "books").mkdir(parents=True, exist_ok=True)
    lines = []
    for number in range(books):
        domain = domains[number % len(domains)]
        name = f"{domain.stem}-{number:04}"
        asked = _book(out / "books" / f"{name}.xlsx", domain, domains, Random(f"{seed} {name}"), questions)
        for index, question in enumerate(asked, 1):
            line = {
                "id": f"{name}-{index:02}",
                "file": f"books/{name}.xlsx",
                "domain": domain.stem,
            } | question
            lines.append(json.dumps(line, ensure_ascii=False) + "\n")
    (out / "questions.jsonl").write_text("".join(lines), encoding="utf-8")
    return out / "questions.jsonl"


def _book(path: Path, domain: Path, domains: list[Path], rng: Random, count: int) -> list[Question]:
    sections = read(domain)
    voice = Voice(rng, sections["table"].get("language", "en"))
    owner = voice.expand(sections["table"].get("owner", "@company")).split("~")[0]
    subjects, pages = _draw(sections, voice, owner)
    active = pages[0]
    if voice.chance(DISTRACTED):
        pages = _distracted(subjects, pages, read(rng.choice(domains)), voice, owner)
    save(path, pages, active)
    asked: dict[str, Question] = {}
    for _ in range(count):
        spoilt = voice.chance(UNANSWERABLE)
        for _ in range(TRIES * 3):
            with suppress(Unsuitable):
                question = _question(rng.choice(subjects), voice, owner, spoilt)
                facts = repr((question["op"], question["answer"], question.get("cells")))
                require(asked.setdefault(question["question"] if spoilt else facts, question) is question)
                break
    return list(asked.values())


def _draw(
    sections: Sections, voice: Voice, owner: str, page: Page | None = None
) -> tuple[list[Subject], list[Page]]:
    about, own = sections["table"], sections.get("questions", {})
    look = Look.draw(voice, figures_as_text=voice.chance(float(about.get("as_text", 0))))
    year = voice.rng.randint(2016, 2026)
    name = voice.expand(about["title"])
    title = [name] if page or "measure" in about or "fields" in sections or voice.chance(0.6) else []
    page = page or Page(voice.rng.choice([name, voice.say("sheet")]), left=int(voice.chance(0.15)))
    title += [owner] * (bool(title) and voice.chance(0.3))
    if "axes" in sections:
        table = make_crosstab(about, sections["axes"], voice, look, year)
        if any(axis.kind in ("quarters", "months") for axis in table.axes):
            title = [
                f"{name} {year}" if all(axis.kind != "years" for axis in table.axes) else name,
                *title[1:],
            ]
        title += [voice.expand(about["units"])] if "units" in about else []
        general = voice.sections.get("rota" if table.entries else "crosstab", {})
        return [Subject(table, own, general)], draw_crosstab(table, page, title, voice)
    subjects, pages = [], [page]
    if "fields" in sections:
        form = make_register({"size": "1 1"}, sections["fields"], voice, look, year)
        draw_form(form, page, title, voice)
        subjects, title = [Subject(form, {}, voice.sections["form"])], []
    if "columns" in sections:
        register = make_register(about, sections["columns"], voice, look, year)
        pages = draw_register(register, page, title, voice)
        subjects.append(Subject(register, own, voice.sections["register"]))
    return subjects, pages


def _distracted(
    subjects: list[Subject], pages: list[Page], other: Sections, voice: Voice, owner: str
) -> list[Page]:
    """Add a table on another matter, below or on its own sheet, if no question could be about it too."""
    if other["table"].get("language", "en") != voice.language:
        return pages
    state = voice.rng.getstate()
    trial, used = _draw(other, voice, owner, Page("-"))
    if len(used) > 1 or any(a.table.vocabulary & b.table.vocabulary for a in subjects for b in trial):
        return pages
    below = len(pages) == 1 and voice.chance(0.35)
    page = pages[0] if below else Page(voice.say("other_sheet"))
    voice.rng.setstate(state)
    _draw(other, voice, owner, page)
    return pages if below else voice.rng.choice([[*pages, page], [page, *pages]])


def _question(subject: Subject, voice: Voice, owner: str, spoilt: bool) -> Question:
    """Try one template a few times, so that those which seldom fit are not crowded out."""
    templates = subject.own if subject.own and voice.chance(OWN_WORDING) else subject.general
    require(templates)
    heading, template = voice.rng.choice(
        [(h, line) for h, text in templates.items() for line in split(text, "\n")]
    )
    for _ in range(TRIES):
        with suppress(Unsuitable):
            return _attempt(subject.table, heading, template, voice, owner, spoilt)
    raise Unsuitable


def _attempt(
    table: Register | Crosstab, heading: str, template: str, voice: Voice, owner: str, spoilt: bool
) -> Question:
    operation, *arguments = heading.split()
    draft = (
        RegisterDraft(table, arguments, voice, spoilt)
        if isinstance(table, Register)
        else CrosstabDraft(table, arguments, voice, spoilt)
    )
    text = draft.write(template)
    found = [] if draft.flaw else draft.answer(operation)
    require(bool(draft.flaw) == spoilt)
    # Beside a column of firms, the owner's name would read as one that is missing.
    rivals = isinstance(table, Register) and any(c.source in FIRMS for c in table.columns.values())
    if not rivals and voice.chance(float(table.about.get("background", 0.04))):
        text = voice.say("background", text).replace("OWNER", owner)
    question = {"question": voice.typed(text, table.names), "op": operation}
    if spoilt:
        return question | {"kind": "unanswerable", "answer": [], "cells": [], "why": draft.flaw}
    return question | _gold(operation, found)


def _gold(operation: str, found: list[Found]) -> Question:
    cells = list(dict.fromkeys(cell for item in found for cell in item.cells))
    kinds = [kind for part in operation.split(":") for kind, names in KINDS.items() if part in names]
    kind = (kinds[0] if "extreme" in kinds else kinds[-1]) if kinds else "arithmetic"
    if len({cell.sheet for cell in cells}) > 1:
        kind = "cross-sheet"
    elif kind == "lookup" and len(cells) > len(found):
        kind = "aggregate"
    gold: Question = {"kind": kind, "answer": [item.stored for item in found]}
    return gold | ({"cells": [str(cell) for cell in cells]} if all(item.cells for item in found) else {})
