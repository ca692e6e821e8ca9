"""Experiments on methods, settings and samples, and their report. No I/O."""
