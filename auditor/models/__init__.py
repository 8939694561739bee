"""From a column or from cross-validated training to named scores and decisions."""
