"""Scores of a grouping against a gold standard."""
