"""From counts to curves, costs, thresholds, group rates and verdicts."""
