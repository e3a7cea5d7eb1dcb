"""A workbook from a domain, and a whole set of them with their questions."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from .crosstabs import make_crosstab
from .draw_crosstabs import draw_crosstab
from .draw_registers import draw_form, draw_register
from .pages import Look, Page, save
from .questions import Subject, ask
from .registers import make_register
from .wording import HERE, Sections, Voice, read

QUESTIONS_PER_BOOK = 20
# The share of books with a second table, and of their questions that are about it.
SECOND_TABLE = 0.35
ABOUT_SECOND = 0.2
SECOND_TRIES = 6
FIRMS = ("@company", "@brand")


@dataclass(frozen=True)
class Drawn:
    subjects: list[Subject]
    pages: list[Page]


def generate(out: Path, books: int, seed: int = 0, questions: int = QUESTIONS_PER_BOOK) -> Path:
    """Write `out`/books/ and `out`/questions.jsonl, and give the latter. One seed gives one set."""
    domains = sorted((HERE / "domains").glob("*.ini"))
    (out / "books").mkdir(parents=True, exist_ok=True)
    lines = []
    for number in range(books):
        domain = domains[number % len(domains)]
        name = f"{domain.stem}-{number:04}"
        voice = Voice(Random(f"{seed} {name}"), _language(domain))
        others = [other for other in domains if _language(other) == voice.language]
        main, second = _book(out / "books" / f"{name}.xlsx", domain, others, voice)
        aside = round(questions * ABOUT_SECOND) if second else 0
        for index, question in enumerate(ask(main, questions - aside, voice) + ask(second, aside, voice), 1):
            line = {"id": f"{name}-{index:02}", "file": f"books/{name}.xlsx"} | question
            lines.append(json.dumps(line, ensure_ascii=False) + "\n")
    (out / "questions.jsonl").write_text("".join(lines), encoding="utf-8")
    return out / "questions.jsonl"


def _language(domain: Path) -> str:
    return read(domain)["table"].get("language", "en")


def _book(path: Path, domain: Path, others: list[Path], voice: Voice) -> tuple[list[Subject], list[Subject]]:
    """Write the workbook, and give its main tables and any on a second matter."""
    owner = voice.expand(read(domain)["table"].get("owner", "@company"))
    main = _draw(domain, voice, owner)
    second = Drawn([], [])
    if voice.chance(SECOND_TABLE):
        second = _second(main, voice.rng.choices(others, k=SECOND_TRIES), voice, owner)
    extra = [page for page in second.pages if page is not main.pages[0]]
    save(path, voice.rng.choice([main.pages + extra, extra + main.pages]), main.pages[0])
    return main.subjects, second.subjects


def _second(main: Drawn, domains: list[Path], voice: Voice, owner: str) -> Drawn:
    """A table below the main one or on its own sheet, so unlike it that no question could be about both."""
    for domain in domains:
        below = len(main.pages) == 1 and voice.chance(0.3)
        page = main.pages[0] if below else Page(voice.say("other_sheet"))
        state = voice.rng.getstate()
        trial = _draw(domain, voice, owner, Page(page.name))
        alike = any(a.table.vocabulary & b.table.vocabulary for a in main.subjects for b in trial.subjects)
        if len(trial.pages) == 1 and not alike:
            voice.rng.setstate(state)
            return _draw(domain, voice, owner, page)
    return Drawn([], [])


def _draw(domain: Path, voice: Voice, owner: str, page: Page | None = None) -> Drawn:
    sections = read(domain)
    about = sections["table"]
    look = Look.draw(voice, figures_as_text=voice.chance(float(about.get("as_text", 0))))
    name = voice.expand(about["title"])
    title = [name] if page or "measure" in about or "fields" in sections or voice.chance(0.6) else []
    title += [owner] * (bool(title) and voice.chance(0.3))
    page = page or Page(voice.rng.choice([name, voice.say("sheet")]), left=int(voice.chance(0.15)))
    draw = _draw_crosstab if "axes" in sections else _draw_registers
    drawn = draw(sections, page, title, voice, look)
    # Beside a list of firms, the owner's name would read as one that is missing.
    lines = [line for part in ("axes", "columns", "fields") for line in sections.get(part, {}).values()]
    background = "" if any(firm in line for line in lines for firm in FIRMS) else owner
    sheet = drawn.pages[0].name if len(drawn.pages) == 1 else ""
    return Drawn(
        [replace(s, domain=domain.stem, owner=background, sheet=sheet) for s in drawn.subjects], drawn.pages
    )


def _draw_crosstab(sections: Sections, page: Page, title: list[str], voice: Voice, look: Look) -> Drawn:
    about = sections["table"]
    table = make_crosstab(about, sections["axes"], voice, look)
    if table.within_a_year:
        title = [f"{voice.expand(about['title'])} {look.year}", *title[1:]]
    title += [voice.expand(about["units"])] if "units" in about else []
    general = voice.sections.get("rota" if table.entries else "crosstab", {})
    return Drawn(
        [Subject(table, sections.get("questions", {}), general)], draw_crosstab(table, page, title, voice)
    )


def _draw_registers(sections: Sections, page: Page, title: list[str], voice: Voice, look: Look) -> Drawn:
    """A form, a register, or a form above its list of items."""
    subjects, pages = [], [page]
    if "fields" in sections:
        form = make_register({"size": "1 1"}, sections["fields"], voice, look)
        draw_form(form, page, title, voice)
        subjects, title = [Subject(form, {}, voice.sections["form"])], []
    if "columns" in sections:
        register = make_register(sections["table"], sections["columns"], voice, look)
        used = draw_register(register, page, title, voice)
        pages = [page, *used] if subjects and used[0] is not page else used
        subjects.append(Subject(register, sections.get("questions", {}), voice.sections["register"]))
    return Drawn(subjects, pages)
