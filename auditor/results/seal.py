"""How a PDF holds its result: the names that the writer and the verifier must agree on, for good."""

import hashlib

ATTACHMENT = "audit.json"
SEAL_KEY = "AuditorPageSeals"


def page_seal(drawing: bytes, result_digest: str) -> str:
    """Ties one page's drawing instructions to one result."""
    return hashlib.sha256(result_digest.encode() + drawing.strip()).hexdigest()
