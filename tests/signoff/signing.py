"""Signs a PDF as a reviewer would, with a certificate made on the spot."""

import io
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers


def sign(path):
    key, now = rsa.generate_private_key(65_537, 2_048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Test certificate")])
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1)).sign(
        key, hashes.SHA256()
    )
    bundle = path.with_suffix(".p12")
    bundle.write_bytes(
        pkcs12.serialize_key_and_certificates(b"test", key, certificate, None, serialization.NoEncryption())
    )
    signed = signers.sign_pdf(
        IncrementalPdfFileWriter(io.BytesIO(path.read_bytes())),
        signers.PdfSignatureMetadata(field_name="Reviewer"),
        signer=signers.SimpleSigner.load_pkcs12(bundle),
        new_field_spec=fields.SigFieldSpec("Reviewer", on_page=-1, box=(380, 100, 540, 140)),
    )
    path.write_bytes(signed.getvalue())
