"""Rates, areas, costs and thresholds, each computed from counts."""
