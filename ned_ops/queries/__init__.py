"""Reading a release: its tables, look-ups and exports. Nothing here writes to the lake."""
