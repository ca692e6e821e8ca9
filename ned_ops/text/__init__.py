"""Hashing and tokenising, shared by the tagger and the features."""
