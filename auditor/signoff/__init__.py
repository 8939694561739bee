"""What makes a report evidence: policy, provenance, verification and comparison."""
