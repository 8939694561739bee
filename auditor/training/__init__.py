"""Folds, learners and strategies: from a dataset to scores that no model saw the answers to."""
