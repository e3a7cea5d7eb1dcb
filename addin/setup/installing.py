"""Installing into Excel, and undoing it. Either can be run again, and does only what is left to do."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace

from ...core.errors import CellciteError
from ..running import DEFAULT_PORT
from .certificate import certificate_paths
from .issuing import RENEWED_WITHIN, Certificate, examine, issue
from .manifest import local_origin, manifest_file, manifest_for
from .receipt import Receipt, receipt_file, setup_folder
from .systems import System


def installed_port() -> int:
    return Receipt.load().port or DEFAULT_PORT


def install(system: System, port: int, consents: Callable[[], bool]) -> Iterator[str]:
    """Says each thing that it changes. Where trust is needed, nothing changes until the user consents."""
    manifest = manifest_for(local_origin(port)).encode()
    current = examine(*certificate_paths())
    lasts = current and current.time_left > RENEWED_WITHIN
    in_order = current and lasts and system.trusts(current.path, current.thumbprint)
    if not in_order and not consents():
        raise CellciteError("Nothing was changed.")
    system.prepare(setup_folder())
    if current:
        _note(current)
    if not (current and lasts):
        current = _renewed(system)
        yield f"Made a certificate for localhost that lasts until {current.expires:%Y-%m-%d}, and trusted it."
    elif not in_order:
        system.trust(current.path)
        yield "Trusted the certificate for localhost."
    replace(Receipt.load(), port=port, expires=current.expires).save()
    path = manifest_file()
    if not (path.is_file() and path.read_bytes() == manifest and system.has_sideloaded(path)):
        path.write_bytes(manifest)
        system.sideload(path)
        yield f"Added the task pane to Excel, at {local_origin(port)}."
    if _withdraw_trust(system, keep=current.thumbprint):
        yield "Removed the earlier certificate."


def uninstall(system: System) -> Iterator[str]:
    """Settings and remembered readings stay: they are the user's, and `install` did not make them."""
    if current := examine(*certificate_paths()):
        _note(current)
    if system.unload():
        yield "Took the task pane out of Excel."
    # The key goes first. If the system then keeps the certificate, nobody can use it.
    for path in (*reversed(certificate_paths()), manifest_file()):
        path.unlink(missing_ok=True)
    if _withdraw_trust(system):
        yield f"Removed the certificate from {system.store}."
    if receipt_file().exists():
        shutil.rmtree(setup_folder())
        yield f"Deleted {setup_folder()}."


def _renewed(system: System) -> Certificate:
    """The pair in use gives way only once the new one is trusted."""
    certificate, key = certificate_paths()
    new_certificate, new_key = certificate.with_stem("new"), key.with_stem("new")
    try:
        made = issue(new_certificate, new_key)
        _note(made)
        system.trust(new_certificate)
        new_key.replace(key)
        return replace(made, path=new_certificate.replace(certificate))
    finally:
        new_key.unlink(missing_ok=True)
        new_certificate.unlink(missing_ok=True)


def _note(certificate: Certificate) -> None:
    """Noted before the system is asked, so that an interrupted install can still be undone."""
    receipt = Receipt.load()
    if certificate.thumbprint not in receipt.thumbprints:
        replace(receipt, thumbprints=(*receipt.thumbprints, certificate.thumbprint)).save()


def _withdraw_trust(system: System, keep: str | None = None) -> bool:
    """Remove each noted certificate but one, and say whether the system held any."""
    receipt = Receipt.load()
    others = [each for each in receipt.thumbprints if each != keep]
    held = [each for each in others if system.holds(each)]
    for thumbprint in held:
        system.distrust(thumbprint)
    if others:
        replace(receipt, thumbprints=(keep,) if keep else ()).save()
    return bool(held)
