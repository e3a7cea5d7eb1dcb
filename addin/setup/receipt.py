"""What `cellcite install` did, kept so that `uninstall` can undo exactly that."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ...core.errors import InputError
from ...core.folders import settings_folder
from ...core.store import write_json

FORMAT = 1


def setup_folder() -> Path:
    """Holds every file that `install` keeps, and nothing else."""
    return settings_folder().absolute() / "excel"


def receipt_file() -> Path:
    return setup_folder() / "installed.json"


@dataclass(frozen=True)
class Receipt:
    """`thumbprints` name each certificate that the system was asked to trust and may still hold."""

    port: int | None = None
    expires: datetime | None = None
    thumbprints: tuple[str, ...] = ()

    @classmethod
    def load(cls) -> "Receipt":
        """A missing or damaged receipt is an empty one, so that `install` can mend it."""
        try:
            stored = json.loads(receipt_file().read_text(encoding="utf-8"))
            if stored["format"] > FORMAT:
                raise InputError(f"{receipt_file()} was written by a later release. Update Cellcite.")
            return cls(
                stored["port"] and int(stored["port"]),
                stored["expires"] and datetime.fromisoformat(stored["expires"]).astimezone(),
                tuple(bytes.fromhex(each).hex().upper() for each in stored["thumbprints"]),
            )
        except (OSError, ValueError, KeyError, TypeError):
            return cls()

    def save(self) -> None:
        write_json(
            receipt_file(), FORMAT, {**vars(self), "expires": self.expires and self.expires.isoformat()}
        )
