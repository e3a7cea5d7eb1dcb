"""A small workbook to write to, and ways to look at what a write left."""

import re
import zipfile

import openpyxl
from books import write_book

import cellcite
from cellcite.core.sheets.own_output import TAG

SALES = [["Region", "Q1", "Q2"], ["North", 10, 20], ["South", 30, 45], ["East", 50, 60]]


def sales(folder, name="sales.xlsx", **more):
    return write_book(folder / name, Sales=SALES, **more)


def write(path, plan='"B2"', question="North in Q1?", output=None):
    book = cellcite.open(path)
    return book.write(book.run(plan, question), output)


def parts_of(path):
    with zipfile.ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def repack(path, change):
    """Save the zip again after `change` has had its parts."""
    parts = parts_of(path)
    change(parts)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in parts.items():
            package.writestr(name, data)
    return path


def edited(path, part, pattern, replacement):
    def change(parts):
        parts[part], count = re.subn(pattern, replacement, parts[part], count=1, flags=re.DOTALL)
        assert count

    return repack(path, change)


def answers_in(path, sheet="Answers", values=False):
    rows = openpyxl.load_workbook(path, data_only=values)[sheet].iter_rows(min_row=2, values_only=True)
    return [row for row in rows if any(row)]


def highlights_in(path, sheet="Sales"):
    """The ranges of each tagged rule: the sources first, then the context."""
    formats = openpyxl.load_workbook(path)[sheet].conditional_formatting
    rules = [(rule.priority, each.sqref) for each in formats for rule in each.rules if rule.formula == [TAG]]
    return [set(str(ranges).split()) for _, ranges in sorted(rules, key=lambda rule: rule[0])]
