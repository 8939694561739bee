"""A reference model or an alternative as a file: no pickle and no rows, only what was learned."""
