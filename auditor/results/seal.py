"""How a PDF holds its result: the names that the writer and the verifier must agree on, for good."""

import hashlib

ATTACHMENT = "audit.json"
SEAL_KEY = "AuditorSeal"
HOUSE_STYLE = "Drawn with a template"  # the keywords of a PDF that the result alone cannot redraw


def page_seal(drawing: bytes, number: int, pages: int, result_digest: str) -> str:
    """Ties one page's drawing instructions to its place in the report of one result."""
    return hashlib.sha256(f"{result_digest} {number}/{pages} ".encode() + drawing.strip()).hexdigest()
