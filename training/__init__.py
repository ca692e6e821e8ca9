"""Scripts that rebuild shipped data. See docs/names.md and docs/adaptive.md."""
