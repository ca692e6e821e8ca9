"""The Python API. The command line is a thin layer over it."""

from ned_ops.api.lake import Lake, Outcome

__all__ = ["Lake", "Outcome"]
