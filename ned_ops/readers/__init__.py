"""One module per input format, each yielding the same Document."""
