"""Scripts that rebuild the weights in ned_ops/names/weights. See docs/names.md."""
