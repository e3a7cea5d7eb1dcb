"""The sheets and files that a worker has seen, with their trees: by content hash, in bounded memory."""

import base64
import binascii
import gc
import hashlib
import marshal
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from threading import Lock

from ...core.errors import InputError
from ...core.pipeline import Pipeline
from ...core.plugging.registry import Registry
from ...core.run import Run
from ...core.sheets.address import Area
from ...core.sheets.sheet import Sheet, Workbook
from ...core.sheets.source import Stamp, stamp_of
from ...core.trees.tree import Tree
from ..book import read_workbook
from ..snapshot import from_snapshot
from .options import Options
from .shapes import About, Upload

# What a kept item is taken to cost, its trees and their indexes included.
_BYTES_AN_ITEM = 4_000_000
_BYTES_A_CELL = 150
_BYTES_A_FILE_BYTE = 40
_UNCOLLECTED_SHARE = 0.2
_MARSHAL_WITHOUT_SHARING = 2  # the last version whose output depends on the content alone


class Missing(InputError):
    """Ids that this worker does not hold. The client sends the content again."""

    def __init__(self, ids: list[str]) -> None:
        super().__init__("The server no longer holds this workbook. Send it again.")
        self.ids = ids


@dataclass(frozen=True)
class Item:
    """A sheet or a file. `data` is the file as it came, from which a copy with answers is made."""

    id: str
    pipeline: Pipeline
    cost: int
    data: bytes = b""


class _Gathered(Pipeline):
    """Sheets from several items as one workbook. Each tree stays with its item, for the next request."""

    def __init__(self, items: list[Item], about: About) -> None:
        self._owners = {name: item.pipeline for item in items for name in item.pipeline.workbook.sheet_names}
        first = items[0].pipeline
        workbook = Workbook(
            first.workbook.name,
            tuple(self._owners),
            lambda name: self._owners[name].workbook.sheet(name),
            about.active or first.workbook.active,
            first.workbook.hidden | frozenset(about.hidden),
        )
        super().__init__(workbook, first.settings, first.registry)

    def tree(self, sheet: str, run: Run | None = None) -> Tree:
        return self._owners[self.workbook.resolve(sheet)].tree(sheet, run)


class Shelf:
    """The least recently used items go first. The newest always stays, however large."""

    def __init__(self, options: Options, registry: Registry) -> None:
        self._options = options
        self._registry = registry
        self._items: OrderedDict[str, Item] = OrderedDict()
        self._cost = 0
        self._uncollected = 0
        self._lock = Lock()
        self._served: tuple[Stamp, str] | None = None

    def items(self, about: About) -> list[Item]:
        """What a request sent or named."""
        if bool(about.sheets) == bool(about.file):
            raise InputError('The request needs either "sheets" or "file".')
        sent = about.sheets or [about.file]
        # Named items first: keeping a newly sent one might push them out.
        held = {each: self._held(each) for each in sent if isinstance(each, str)}
        found = [held[each] if isinstance(each, str) else self._received(each) for each in sent]
        if missing := [key for key, item in held.items() if item is None]:
            raise Missing(missing)
        return [item for item in found if item]

    def pipeline(self, items: list[Item], about: About) -> Pipeline:
        """The items as one workbook, or just the area that the request names as `within`."""
        whole = _Gathered(items, about)
        if len(whole.workbook.sheet_names) < len(items):
            raise InputError("Two of the sheets have the same name.")
        if about.within is None:
            return whole
        area = Area.parse(about.within, whole.sheets(about.sheet)[0])
        sheet = whole.workbook.sheet(area.sheet)
        key = _hash(repr(([item.id for item in items], area)).encode())
        return self._kept(key, lambda: self._sheet_item(key, _cropped(sheet, area))).pipeline

    def served(self) -> Item | None:
        """The file that the server was started on, as it is on the disk now."""
        path = self._options.file
        if path is None:
            return None
        try:
            stamp = stamp_of(path.stat())
            if self._served and self._served[0] == stamp and (item := self._found(self._served[1])):
                return item
            item = self._file(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"{path.name} cannot be read: {error.strerror}.") from error
        self._served = (stamp, item.id)
        return item

    def _held(self, key: str) -> Item | None:
        """Every worker can read the served file for itself, so no client has to send that one."""
        if item := self._found(key):
            return item
        served = self.served() if key.startswith("file-") else None
        return served if served and served.id == key else None

    def _received(self, sent: object) -> Item:
        if isinstance(sent, Upload):
            try:
                return self._file(PureWindowsPath(sent.name).name, base64.b64decode(sent.data, validate=True))
            except (binascii.Error, ValueError):
                raise InputError("The file's data is not base64.") from None
        key = _hash(marshal.dumps(sent, _MARSHAL_WITHOUT_SHARING))  # type: ignore[arg-type]
        return self._kept(key, lambda: self._sheet_item(key, from_snapshot(sent)))

    def _sheet_item(self, key: str, sheet: Sheet) -> Item:
        cost = _BYTES_AN_ITEM + _BYTES_A_CELL * (sum(map(len, sheet.rows.values())) + len(sheet.merges))
        return Item(key, Pipeline(Workbook.of(sheet), self._options.settings, self._registry), cost)

    def _file(self, name: str, data: bytes) -> Item:
        key = "file-" + _hash(name.encode() + b"\0" + data)

        def read() -> Item:
            pipeline = Pipeline(_workbook(name, data, self._registry), self._options.settings, self._registry)
            return Item(key, pipeline, _BYTES_AN_ITEM + _BYTES_A_FILE_BYTE * len(data), data)

        return self._kept(key, read)

    def _found(self, key: str) -> Item | None:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def _kept(self, key: str, make: Callable[[], Item]) -> Item:
        item = self._found(key) or make()
        with self._lock:
            if key not in self._items:
                self._items[key] = item
                self._cost += item.cost
            self._make_room()
            return self._items.get(key, item)

    def _make_room(self) -> None:
        while self._cost > self._options.cache_bytes and len(self._items) > 1:
            cost = self._items.popitem(last=False)[1].cost
            self._cost -= cost
            self._uncollected += cost
        # A tree and its indexes refer to each other, and Python seldom looks for cycles among old objects.
        if self._uncollected > _UNCOLLECTED_SHARE * self._options.cache_bytes:
            self._uncollected = 0
            gc.collect()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _workbook(name: str, data: bytes, registry: Registry) -> Workbook:
    """Readers take a path, so the bytes lie in a private folder while they are read."""
    harmless = "".join(letter if letter.isalnum() or letter in " .-()&,'" else "_" for letter in name[-60:])
    with TemporaryDirectory(prefix="cellcite-") as folder:
        path = Path(folder, harmless.strip(". ") or "workbook")
        path.write_bytes(data)
        return replace(read_workbook(path, registry), name=name)


def _cropped(sheet: Sheet, area: Area) -> Sheet:
    """The sheet with nothing outside the area. Addresses stay as they are."""
    area = area._replace(sheet=sheet.name)
    margin = [None] * (area.left - 1)
    inside = {
        row: values[area.left - 1 : area.right] for row, values in sheet.rows.items() if row in area.rows
    }
    rows = {row: [*margin, *values] for row, values in inside.items() if values.count(None) < len(values)}
    merges = [part for merge in sheet.merges if (part := merge.overlap(area)) and part.size > 1]
    named = [each for each in sheet.named_areas if each.area.overlap(area) == each.area]
    return replace(sheet, rows=rows, merges=merges, named_areas=named)
