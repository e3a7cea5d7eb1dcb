import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from cellcite.addin.excel import backend
from cellcite.addin.running import Running, find_server
from cellcite.addin.setup import doctor, issuing
from cellcite.addin.setup.certificate import certificate_files
from cellcite.addin.setup.manifest import manifest_file
from cellcite.addin.setup.systems import this_system
from cellcite.core.folders import settings_folder
from cellcite.core.settings import Settings

on_macos = pytest.mark.parametrize("computer", ["Darwin"], indirect=True)


@pytest.fixture
def installed(computer, cellcite, port, monkeypatch):
    """With an Excel that answers."""
    cellcite("install", "--yes", "--port", port)
    monkeypatch.setattr(doctor, "linked", lambda: nullcontext(SimpleNamespace(reach=lambda: "Book1")))
    monkeypatch.setattr(doctor, "find_spec", lambda name: True)
    return computer


def report(cellcite):
    """The exit code, and each link's state with its words."""
    done, links = cellcite("doctor"), {}
    for finding in done.out.replace("\n  ", " ").splitlines():
        state, link, words = finding.split(None, 2)
        links[link] = f"{state} {' '.join(words.split())}"
    return done.code, links


@contextmanager
def cellcite_serve(port):
    command = [sys.executable, "-m", "cellcite", "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            give_up = time.monotonic() + 60
            while not find_server():
                assert server.poll() is None and time.monotonic() < give_up
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def handshake(port, host, client):
    with (
        socket.create_connection(("127.0.0.1", port)) as plain,
        client.wrap_socket(plain, server_hostname=host) as tls,
    ):
        return tls.version()


@on_macos
def test_serve_shakes_hands_as_localhost_only_and_doctor_and_xlwings_reach_it(
    installed, cellcite, port, monkeypatch
):
    client = ssl.create_default_context(cafile=certificate_files()[0])
    client.verify_flags |= ssl.VERIFY_X509_STRICT
    monkeypatch.delattr(backend, "_in_process")
    with cellcite_serve(port):
        assert [handshake(port, host, client) for host in ("localhost", "127.0.0.1")] == ["TLSv1.3"] * 2
        with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
            handshake(port, "bank.example", client)
        with pytest.raises(ssl.SSLCertVerificationError, match=r"self.signed"):
            handshake(port, "localhost", ssl.create_default_context())
        code, links = report(cellcite)
        snapshot = {"name": "Stock", "rows": {"1": ["Figs", 7]}}
        assert backend.ask_backend(snapshot, "what is in B1", Settings()).values == [7]
    assert code == 0 and all(words.startswith("ok") for words in links.values())
    assert (
        " ".join(links)
        == "Package Settings Plugins Model Certificate Trust Manifest Sideload Server xlwings Excel"
    )


def test_the_certificate_is_a_leaf_within_what_macos_allows(tmp_path):
    made = x509.load_pem_x509_certificate(
        issuing.issue(tmp_path / "a.crt", tmp_path / "a.key").path.read_bytes()
    )
    found = {type(each.value): each.value for each in made.extensions}
    assert not (found[x509.BasicConstraints].ca or found[x509.KeyUsage].key_cert_sign)
    assert list(found[x509.ExtendedKeyUsage]) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert [str(each.value) for each in found[x509.SubjectAlternativeName]] == [
        "localhost",
        "127.0.0.1",
        "::1",
    ]
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)


def test_whoever_trusts_it_does_not_trust_what_its_key_signs(tmp_path):
    ours, our_key, forged, forged_key = (tmp_path / name for name in ("a.crt", "a.key", "b.crt", "b.key"))
    issuing.issue(ours, our_key)
    issuing.issue(forged, forged_key)
    public = x509.load_pem_x509_certificate(forged.read_bytes()).public_key()
    issuer, now = (
        x509.load_pem_x509_certificate(ours.read_bytes()).subject,
        datetime.now(UTC).replace(tzinfo=None),
    )
    subject, day = x509.Name.from_rfc4514_string("CN=bank.example"), timedelta(days=1)
    draft = x509.CertificateBuilder(issuer, subject, public, 1, now - day, now + day)
    signed = draft.sign(serialization.load_pem_private_key(our_key.read_bytes(), None), hashes.SHA256())
    forged.write_bytes(signed.public_bytes(serialization.Encoding.PEM))
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(forged, forged_key)
    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = ssl.create_default_context(cafile=ours).wrap_bio(back, there, server_hostname="bank.example")
    for side in (client, server.wrap_bio(there, back, server_side=True)):
        with pytest.raises(ssl.SSLWantReadError):
            side.do_handshake()
    with pytest.raises(ssl.SSLCertVerificationError, match=r"invalid CA|key usage|purpose"):
        client.do_handshake()


def test_the_server_finds_the_files_without_importing_cryptography():
    program = "import sys, cellcite.addin.setup.certificate; sys.exit('cryptography' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    ("harm", "broken"),
    [
        (lambda computer: computer.trusted.clear(), {"Trust"}),
        (lambda computer: certificate_files()[1].write_text("x"), {"Certificate", "Trust"}),
        (lambda computer: manifest_file().unlink(), {"Manifest", "Sideload"}),
        (lambda computer: this_system().unload(), {"Sideload"}),
    ],
)
def test_doctor_names_the_broken_link_and_its_advice_mends_it(installed, cellcite, harm, broken):
    harm(installed)
    code, links = report(cellcite)
    assert code == 1 and {link for link, words in links.items() if words[:3] == "fix"} == {*broken, "Server"}
    assert all("`cellcite install`" in links[link] for link in broken)
    cellcite("install", "--yes")
    assert all(report(cellcite)[1][link].startswith("ok") for link in broken)


@on_macos
@pytest.mark.parametrize(
    ("days", "words"), [(10, "note The certificate expires on"), (-1, "fix The certificate expired")]
)
def test_doctor_sees_expiry_coming(installed, cellcite, monkeypatch, days, words):
    monkeypatch.setattr(issuing, "_CLOCK_SLACK", issuing.LIFETIME - timedelta(days=days))
    issuing.issue(*certificate_files())
    assert report(cellcite)[1]["Certificate"].startswith(words)


@on_macos
def test_doctor_sees_a_key_that_others_can_read(installed, cellcite):
    certificate_files()[1].chmod(0o644)
    assert report(cellcite)[1]["Certificate"].startswith("fix Other users can read the key")


@on_macos
def test_doctor_tells_a_stopped_server_a_taken_port_and_a_wrong_address_apart(
    installed, cellcite, port, monkeypatch
):
    assert f"is free. Run `cellcite serve --port {port}`" in report(cellcite)[1]["Server"]
    with socket.create_server(("127.0.0.1", port)) as other:
        assert f"Port {port} is taken" in report(cellcite)[1]["Server"]
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()  # Another program's port is not contacted.
    monkeypatch.setattr(doctor, "find_server", lambda: Running(f"http://127.0.0.1:{port}", "token"))
    assert f"but Excel looks at https://localhost:{port}" in report(cellcite)[1]["Server"]


@pytest.mark.parametrize(
    ("settings", "code", "link", "words"),
    [
        ("", 0, "Model", "ok No model is named, so nothing leaves this computer."),
        ('[models.big]\nmodel = "openai/x"', 0, "Model", "unless you choose big"),
        ('model = "ollama_chat/x"', 0, "Model", "nothing leaves"),
        (
            'model = "openai/x"\napi_base = "https://u:secret@a.example"',
            0,
            "Model",
            "may leave this computer",
        ),
        ("modle = 1", 1, "Settings", "Did you mean model?"),
        ('reasoner = "oracle"', 1, "Settings", "oracle"),
    ],
)
def test_doctor_reads_the_settings_and_connects_to_no_model(
    cellcite, monkeypatch, settings, code, link, words
):
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.delenv("OLLAMA_API_BASE", raising=False)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("doctor made a connection"))
    (settings_folder() / "settings.toml").write_text(settings)
    found_code, links = report(cellcite)
    assert found_code == code and words in links[link] and "secret" not in str(links)
    assert "only on Windows and macOS" in links["Excel"]
