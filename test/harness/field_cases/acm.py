"""Values for the fields of Certificate Manager's kinds."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from harness.field_cases.common import Variant, arn


def self_signed(name):
    """A certificate and its key, in PEM."""
    key, now, pem = (
        ec.generate_private_key(ec.SECP256R1()),
        datetime.now(UTC),
        serialization.Encoding.PEM,
    )
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    period = now - timedelta(days=1), now + timedelta(days=30)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, *period)
    return (
        builder.sign(key, hashes.SHA256()).public_bytes(pem).decode(),
        key.private_bytes(
            pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        ).decode(),
    )


def imported(key_field):
    def inputs(*_):
        body, key = self_signed("own.example.com")
        requested = dict.fromkeys(["domainName", "validationMethod", "options"])
        return requested | {"certificateBody": body, "certificateChain": body, key_field: key}

    return inputs


VARIANTS = {
    "acm.Certificate": [
        Variant(
            {
                "domainName": "example.com",
                "subjectAlternativeNames": ["*.example.com", "example.com"],
                "keyAlgorithm": "EC_prime256v1",
                "validationMethod": "EMAIL",
                "validationOption": [
                    {"domainName": "example.com", "validationDomain": "example.com"}
                ],
            }
        ),
        Variant(
            {
                "validationMethod": None,
                "certificateAuthorityArn": arn("acm-pca", "certificate-authority/1"),
            }
        ),
        Variant(imported("privateKeySecretRef"), shows={"DomainName": "own.example.com"}),
        Variant(imported("privateKeyWo"), shows={"Type": "IMPORTED"}),
    ]
}
UNSENT = {"acm.Certificate": "privateKeyWoVersion"}
