"""Where the localhost certificate lies. The server imports this, so it stays clear of `cryptography`."""

from datetime import UTC, datetime
from pathlib import Path

from ...core.errors import CellciteError
from .receipt import Receipt, setup_folder


def certificate_paths() -> tuple[Path, Path]:
    """The places of the certificate and of its key, whether or not they exist."""
    return setup_folder() / "localhost.crt", setup_folder() / "localhost.key"


def certificate_files() -> tuple[Path, Path]:
    """The certificate and its key, as PEM files. Raises `CellciteError` when there is no usable pair."""
    certificate, key = certificate_paths()
    if not (certificate.is_file() and key.is_file()):
        raise CellciteError("There is no certificate for localhost. Run `cellcite install`.")
    expires = Receipt.load().expires
    if expires and expires <= datetime.now(UTC):
        raise CellciteError(f"The certificate expired on {expires:%Y-%m-%d}. Run `cellcite install`.")
    return certificate, key
