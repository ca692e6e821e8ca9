"""Tunes Python's collector, in processes that are ours alone."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """By default it spends a second walking Great Expectations, and more on parsed records."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # nor is there any point in tidying up on the way out
