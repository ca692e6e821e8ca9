"""Rebuilds what `adaptive` ships: its model from gold files, its lexicon from plain text."""
