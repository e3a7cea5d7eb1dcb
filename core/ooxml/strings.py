"""The text of an .xlsx workbook's cells: shared, inline, and in runs."""

import re

from .. import limits
from ..sheets.marks import raised
from .package import Package

_PREFIX = re.compile(r"<(/?)[\w.-]{1,40}:")
_ITEM = re.compile(r"<si(?:\s[^<>]*|/)?>")
_TAG_AND_TEXT = re.compile(r"<(/?\w+)([^<>]*)>([^<]*)")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&(?:#(\d{1,7})|#x([0-9A-Fa-f]{1,6})|(amp|lt|gt|quot|apos));")
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_SURROGATES = range(0xD800, 0xE000)
_LAST_CHARACTER = 0x10FFFF


def shared_strings(package: Package, part: str) -> list[str]:
    """The XML of each shared string. Most are never asked for, so `text_of` reads them one by one."""
    if part not in package:
        return []
    data = package.read(part, limits.TEXT_BYTES)
    package.refuse_entities(data)
    xml = data.decode()
    if ":sst" in xml[:1000]:
        xml = _PREFIX.sub(r"<\1", xml)
    return _ITEM.split(xml)[1:]


def text_of(xml: str) -> str:
    """The text in an `<si>` or `<is>` element, without phonetic runs and with superscripts `raised`."""
    if xml.startswith("<t>") and xml.endswith("</t></si>") and xml.count("<") == 3:
        return unescaped(xml[3:-9])
    if "<![" in xml:
        xml = _CDATA.sub(lambda match: escaped(match[1]), xml)
    runs = []
    is_phonetic = is_raised = False
    for tag, rest, text in _TAG_AND_TEXT.findall(xml):
        if tag == "t" and not is_phonetic and not rest.endswith("/"):
            runs.append(raised(text) if is_raised else text)
        elif tag in ("rPh", "/rPh"):
            is_phonetic = tag == "rPh" and not rest.endswith("/")
        elif tag in ("vertAlign", "/r"):
            is_raised = "superscript" in rest
    return unescaped("".join(runs))


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;")


def unescaped(text: str) -> str:
    """XML character data as text, Excel's own `_x000D_` escapes included."""
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "_x" in text:
        text = _ESCAPE.sub(
            lambda run: bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16-be", "replace"), text
        )
    return text.replace("\r\n", "\n")


def _character(entity: re.Match[str]) -> str:
    if entity[3]:
        return _NAMED[entity[3]]
    code = int(entity[1]) if entity[1] else int(entity[2], 16)
    return "\ufffd" if code in _SURROGATES or code > _LAST_CHARACTER else chr(code)
