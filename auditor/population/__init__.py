"""Which rows count, and what each has: an outcome, a weight, a person, groups and features."""
