"""The Office manifest, for this computer's server or for a team's."""

import re
import uuid
from importlib.resources import files
from pathlib import Path

from ...core.errors import InputError
from ..running import DEFAULT_PORT, LAST_PORT
from .receipt import setup_folder

ADDIN_ID = "6f3c1d52-8b47-4e0a-9c65-2ad7e14b90f8"

_ORIGIN = re.compile(r"https://([a-z0-9][a-z0-9.-]*)(?::([0-9]{1,5}))?")


def local_origin(port: int) -> str:
    return f"https://localhost:{_checked(port)}"


def manifest_file() -> Path:
    """Where `install` keeps the manifest."""
    return setup_folder() / "cellcite.xml"


def manifest_for(origin: str) -> str:
    """The shipped manifest with another address. A team's server is another add-in, with its own Id."""
    origin = origin.strip().lower().removesuffix("/")
    parts = _ORIGIN.fullmatch(origin)
    if not parts:
        raise InputError("The address must be https:// and a host, such as https://cellcite.example.com.")
    if parts[2]:
        _checked(int(parts[2]))
    text = (files("cellcite.manifests") / "cellcite.xml").read_text(encoding="utf-8")
    if parts[1] != "localhost":
        text = text.replace(ADDIN_ID, str(uuid.uuid5(uuid.UUID(ADDIN_ID), origin)))
    return text.replace(local_origin(DEFAULT_PORT), origin)


def _checked(port: int) -> int:
    if not 1 <= port <= LAST_PORT:
        raise InputError(f"The port must be from 1 to {LAST_PORT}.")
    return port
