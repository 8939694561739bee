"""The chance that each family of tests may give a sound, fair model a review. docs/accuracy.md has the measured total.

Each is shared among the family's comparisons by Bonferroni's rule, and a test also needs an effect that matters. So
no family spends all of its share.
"""

NAMED_GAPS = 0.03
INTERSECTIONS = 0.004
PARTS = 0.002  # the tails of bands, and the latest period
SCREENED_GAPS = 0.004
WITHIN_GROUPS = 0.003  # for skill, and for calibration
SUBGROUPS = 0.02
SEGMENTS = 0.003  # for gaps in one segment, and as much for those across them
MISSED_AIM = 0.005
DRIFT = 0.002
# Two-sided: a rival that is as good gives a review in at most half of these.
RIVAL_RANKING, RIVAL_COST = 0.03, 0.005


def for_ratios(share: float, beside_error_rates: bool) -> float:
    """A family's share for its impact ratios. Where they are all that is judged, the other shares are free."""
    return share / 3 if beside_error_rates else max(share, 0.008)
