"""The stages that build the gold standard: pages, seeds, expand, filter."""
