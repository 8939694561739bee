"""Fills in and signs a PDF as a reviewer would, with a certificate made on the spot."""

import io
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers
from pypdf import PdfWriter


@cache
def signer():
    key, now = rsa.generate_private_key(65_537, 2_048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Test certificate")])
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1)).sign(
        key, hashes.SHA256()
    )
    bundle = pkcs12.serialize_key_and_certificates(b"test", key, certificate, None, serialization.NoEncryption())
    return signers.SimpleSigner.load_pkcs12_data(bundle, other_certs=[])


def sign(path, field="signer_1_signature", box=None):
    """With a box, in a new field on the last page. A field that the form lacks is otherwise invisible."""
    signed = signers.sign_pdf(
        IncrementalPdfFileWriter(io.BytesIO(Path(path).read_bytes())),
        signers.PdfSignatureMetadata(field_name=field),
        signer=signer(),
        new_field_spec=fields.SigFieldSpec(field, on_page=-1, box=box) if box else None,
    )
    Path(path).write_bytes(signed.getvalue())


def fill(path, **values):
    """Appends to the file, so that a signature stays."""
    writer = PdfWriter(io.BytesIO(Path(path).read_bytes()), incremental=True)
    writer.update_page_form_field_values(None, values, auto_regenerate=False)
    writer.write(path)
