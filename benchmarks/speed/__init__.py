"""Whole processes, timed side by side."""
