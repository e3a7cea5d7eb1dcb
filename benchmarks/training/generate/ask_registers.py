"""Questions about a register: the slots of their templates."""

from collections.abc import Callable
from dataclasses import replace

from .conditions import Condition, fixed, stated
from .drafts import Draft, Found, reduced, require
from .pages import Figure
from .registers import DATES, Column, Register
from .wording import Voice, split

# What a template's heading may ask for in place of a particular column.
CLASSES: dict[str, Callable[[Column], object]] = {
    "ANY": lambda column: True,
    "NUMBER": lambda column: column.figure,
    "AMOUNT": lambda column: column.figure and column.figure.adds_up,
    "DATE": lambda column: column.kind in DATES and column.kind != "days",
    "EVENT": lambda column: column.kind == "date" and not column.source,
    "GROUP": lambda column: column.kind == "pick" and len(column.terms) > 2,
    "WORDS": lambda column: column.terms,
    "RANKED": lambda column: column.extremes,
}
# How many conditions each slot states, as a list to choose from.
CONDITIONS = {
    "those": (0, 1, 1, 1, 2),
    "some": (1, 1, 1, 2, 2, 3),
    "where": (0, 0, 1),
    "bare": (1, 1, 2),
    "clause": (1, 1, 2),
}


class RegisterDraft(Draft):
    def __init__(self, table: Register, arguments: list[str], voice: Voice, spoilt: bool) -> None:
        super().__init__(voice, spoilt)
        self.table = table
        self.record = voice.rng.randrange(table.size)
        self.conditions: list[Condition] = []
        self.sides: list[Condition] = []
        self.test: Callable[[float], bool] = bool
        self.arguments: list[Column] = []
        for argument in arguments:
            self.arguments.append(self._column(argument))

    def _column(self, name: str) -> Column:
        if name == "KEY":
            column = self.choose(self.table.keys[:1])
        elif name == "MONTH":
            column = self._months(self._column("EVENT"))
        elif name in CLASSES:
            column = self.choose([c for c in self._unused() if CLASSES[name](c)])
        else:
            column = self.table.columns[name]
        if not column.shown:
            self.lacks("absent column")
        return column

    def _months(self, dates: Column) -> Column:
        """The months of one year's dates, as a column that has no cells of its own."""
        require(not dates.gappy and len({day.year for day in dates.values}) == 1)
        months = self.voice.listed("months")
        return replace(dates, values=[months[day.month - 1] for day in dates.values], cells={})

    def _unused(self) -> list[Column]:
        used = [column.key for column in self.arguments + [c.column for c in self.conditions]]
        return [c for c in self.table.columns.values() if c.key not in used and (c.shown or self.spoilt)]

    def _add(self, condition: Condition) -> Condition:
        if not condition.column.shown:
            self.lacks("untestable condition")
        self.conditions.append(condition)
        return condition

    def fill(self, slot: str) -> str:
        table, voice = self.table, self.voice
        key, is_fixed, rule = slot.partition("=")
        if is_fixed:
            column = self.arguments[int(key) - 1] if key.isdigit() else table.columns[key]
            self.record = self.choose(sorted(self._add(fixed(table, column, rule)).records))
            return ""
        if slot in table.columns:
            return self._add(stated(self, table, table.columns[slot], self.record, plain=True)).bare
        if slot in CONDITIONS:
            return self._described(slot)
        if slot in ("noun", "nouns"):
            return self.choose(split(table.about["nouns"])).split("/")[-(slot == "nouns")]
        if slot[0].isdigit():
            name = voice.mention(self.arguments[int(slot[0]) - 1].name)
            return plural(name) if slot.endswith("s") else name
        special = {"one": self._one, "a": self._side, "b": self._side, "claim": self._claim, "est": self._est}
        special |= {"bound": self._bound}
        if slot in special:
            return special[slot]()
        if slot == "asked":
            require(self.arguments[0].wheres)
            return voice.expand(self.arguments[0].wheres)
        if slot == "visible":
            require(table.hidden)
            self._add(Condition(table.keys[0], frozenset(range(table.size)) - table.hidden))
            return voice.say("visible")
        return super().fill(slot)

    def _described(self, slot: str) -> str:
        """Some records, as in "open orders from Leeds in May"; or only the words about them."""
        before, after = [], []
        for _ in range(self.choose(CONDITIONS[slot])):
            columns = [c for c in self._unused() if c.kind not in ("id", "name")]
            if slot == "bare":
                columns = [c for c in columns if c.kind in DATES or (c.kind == "pick" and c.wheres)]
            column = self.choose(
                [c for c in columns for _ in range(1 if c.figure or c.kind == "text" else 3)]
            )
            condition = self._add(stated(self, self.table, column, self.record, plain=False))
            require(self.flaw or len(condition.records) < self.table.size)
            if slot == "bare":
                after.append(condition.bare)
            elif condition.leads and slot in ("those", "some") and self.voice.chance(0.75):
                before.append(condition.bare)
            elif slot == "clause" and condition.leads and not after and self.voice.chance(0.5):
                after.append(condition.bare)
            else:
                after.append(condition.clause)
        noun = [self.fill("nouns")] if slot in ("those", "some") else []
        after.sort(key=lambda clause: clause.startswith(("where", "whose", "that", "ex", "other", "apart")))
        return " ".join(after + before + noun if self.voice.language == "zh" else before + noun + after)

    def _one(self) -> str:
        column = self.choose([key for key in self.table.keys if all(key is not a for a in self.arguments)])
        condition = self._add(stated(self, self.table, column, self.record, plain=True))
        if column.kind == "days":
            require(len(condition.records) < 2)
            return condition.bare.removeprefix("on ")
        numbered = column.kind == "id" and (condition.bare.isdigit() or self.voice.chance(0.4))
        if numbered:
            return f"{split(self.table.about['nouns'])[0].split('/')[0]} {condition.bare}"
        return self.voice.fill(column.wheres, condition.bare) if column.wheres else condition.bare

    def _side(self) -> str:
        """One of the two things compared: a value or period of the first argument."""
        side = stated(
            self, self.table, self.arguments[0], self.voice.rng.randrange(self.table.size), plain=True
        )
        require(not any(side.records & other.records for other in self.sides))
        if self.arguments[0].kind == "days":
            require(len(side.records) == 1 and all(min(o.records) < min(side.records) for o in self.sides))
        self.sides.append(side)
        return side.bare.removeprefix("on ") if self.arguments[0].kind == "days" else side.bare

    def _claim(self) -> str:
        record = self.record if self.voice.chance(0.4) else self.voice.rng.randrange(self.table.size)
        self.sides.append(stated(self, self.table, self.arguments[0], record, plain=True))
        require(self.sides[0].records)  # of a value that nothing has, "no" is as right as "not sure"
        return self.sides[0].bare if self.arguments[0].figure or self.sides[0].leads else self.sides[0].clause

    def _bound(self) -> str:
        """A bound on the sum, or with one argument the number, of a group's records."""
        by, *of = self.arguments
        own = self.choose(list(by.groups(range(self.table.size)).values()))
        figure = (of[0].figure if of else None) or Figure("int")
        near = self.reduce("sum", of[0] if of else None, own).value
        text, self.test = self.threshold(near, figure, self.table.look.currency)
        return text

    def _est(self) -> str:
        """The first argument's own superlative, such as "cheapest"."""
        self.up = self.voice.chance(0.6)
        return self.choose(split(self.arguments[0].extremes.split("/")[not self.up]))

    def selected(self) -> list[int]:
        return [i for i in range(self.table.size) if all(i in c.records for c in self.conditions)]

    def read(self, column: Column, records: list[int]) -> list[Found]:
        filled = [i for i in records if column.values[i] is not None]
        return [Found(column.values[i], (column.cells[i],) if i in column.cells else ()) for i in filled]

    def reduce(self, how: str, column: Column | None, records: list[int]) -> Found:
        """With no column, the number of records."""
        if column is None:
            return reduced("count", self.read(self.table.keys[0], records))
        items = self.read(column, records)
        if len(items) == 1:
            return items[0]
        found = reduced(how, items)
        total = self.table.totals.get((column.key, tuple(records))) if how == "sum" else None
        return Found(found.value, (total,)) if total else found


def plural(name: str) -> str:
    if name.endswith("y") and name[-2:-1] not in "aeo":
        return name[:-1] + "ies"
    return name + "es" if name.endswith(("ss", "us", "ch", "sh")) else name.removesuffix("s") + "s"
