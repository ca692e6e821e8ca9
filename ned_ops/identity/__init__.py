"""Corrections and lineage: what people decide about entities, and what became of each id."""
