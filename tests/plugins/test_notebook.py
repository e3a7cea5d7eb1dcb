import pickle
from copy import deepcopy
from dataclasses import replace

from books import write_book
from lxml import html

import cellcite


def texts(page, role):
    return [cell.text for cell in page.xpath(f"//td[contains(@class, '{role}')]")]


def test_an_answer_shows_its_sources_and_headers_as_text(tmp_path):
    rows = [["Item", "<b>Cost</b>"], ["<img src=x onerror=alert(1)>", 12], ["Plums", 30]]
    answer = cellcite.open(write_book(tmp_path / "a.xlsx", **{"<i>&": rows})).ask("what is in B2")
    page = html.fromstring(answer._repr_html_())
    assert texts(page, "source") == ["12"]
    assert texts(page, "context") == ["<b>Cost</b>", rows[1][0]]
    assert not page.xpath("//img | //i")


def test_a_long_sheet_shows_only_the_part_around_the_sources(tmp_path):
    rows = [["Order", *(f"Field {n}" for n in range(30))]] + [[f"SO-{n}", *[n] * 30] for n in range(400)]
    book = cellcite.open(write_book(tmp_path / "a.xlsx", Orders=rows))
    page = html.fromstring(book.run('"AB302"')._repr_html_())
    assert (texts(page, "source"), texts(page, "context")) == (["300"], ["Field 26", "SO-300"])
    assert len(page.xpath("//td")) < 400
    assert "out of view: 3" in book.run('sum("B2:B401")')._repr_html_()


def test_an_unsure_answer_shows_its_cause(costs):
    assert "Costs!C3 is empty" in cellcite.open(costs).run('"C3"')._repr_html_()


def test_it_is_still_a_plain_answer(costs):
    answer = cellcite.open(costs).run('"B2"')
    plain = cellcite.Answer(**vars(answer))
    assert plain == answer == pickle.loads(pickle.dumps(answer)) == deepcopy(answer)
    assert answer.to_dict() == plain.to_dict()
    assert "changed" in replace(answer, text="changed")._repr_html_()
