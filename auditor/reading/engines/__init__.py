"""Tables that are too large for memory, and stay in DuckDB or Spark.

An engine applies no rule. It merges the rows that no rule can tell apart, and draws samples.
"""
