"""Finding, typing and normalising names."""
