"""The names in the sign-off form. Other programs fill it in by them, so they are part of the format."""

DECISION = "decision"
CONDITIONS = "conditions"
CHOICES = {"Approve": "Approve", "ApproveWithConditions": "Approve with conditions", "Reject": "Reject"}  # by state


def signer_fields(number: int) -> tuple[str, str, str]:
    """Numbered from 1, not named: a role may repeat or hold a dot, and a field's name may not."""
    return f"signer_{number}_name", f"signer_{number}_date", f"signer_{number}_signature"
