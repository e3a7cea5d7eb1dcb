"""Makes and examines the localhost certificate.

It is a self-signed leaf and no authority: whoever stole its key could pose as localhost and as nothing else.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from ssl import PROTOCOL_TLS_SERVER, SSLContext

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

NAME = "Cellcite localhost"
LIFETIME = timedelta(days=820)  # macOS refuses a server certificate that lasts more than 825 days
RENEWED_WITHIN = timedelta(days=30)
_CLOCK_SLACK = timedelta(days=1)


@dataclass(frozen=True)
class Certificate:
    """`thumbprint` is the SHA-1 by which both Windows and macOS name it."""

    path: Path
    thumbprint: str
    expires: datetime

    @property
    def time_left(self) -> timedelta:
        return self.expires - datetime.now(UTC)


def examine(certificate: Path, key: Path) -> Certificate | None:
    """None unless both files can be read and belong together."""
    try:
        SSLContext(PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        return _described(certificate)
    except (OSError, ValueError):
        return None


def issue(certificate: Path, key: Path) -> Certificate:
    """Write a new certificate, and its key for the user's eyes alone."""
    private = ec.generate_private_key(ec.SECP256R1())
    pem = serialization.Encoding.PEM
    key.unlink(missing_ok=True)
    key.touch(0o600, exist_ok=False)
    key.write_bytes(
        private.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    certificate.write_bytes(_signed(private).public_bytes(pem))
    return _described(certificate)


def _described(path: Path) -> Certificate:
    found = x509.load_pem_x509_certificate(path.read_bytes())
    return Certificate(path, found.fingerprint(hashes.SHA1()).hex().upper(), found.not_valid_after_utc)


def _signed(private: ec.EllipticCurvePrivateKey) -> x509.Certificate:
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, NAME)])
    start, public = datetime.now(UTC) - _CLOCK_SLACK, private.public_key()
    hosts = [x509.DNSName("localhost"), *(x509.IPAddress(ip_address(each)) for each in ("127.0.0.1", "::1"))]
    handshakes_only = x509.KeyUsage(
        digital_signature=True,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        key_cert_sign=False,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(public)
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(handshakes_only, critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=True)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        # A renewed certificate has the old one's name. These tell the two apart.
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(public), critical=False)
        .sign(private, hashes.SHA256())
    )
