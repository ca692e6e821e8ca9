"""Ways to group mentions into entities: arrays in, labels out, no I/O."""

from typing import TYPE_CHECKING

from ned_ops.settings import Settings

if TYPE_CHECKING:
    from ned_ops.methods.interface import Method


def load_method(settings: Settings) -> Method:
    """Imports only the chosen method, as each brings its own compiled kernels."""
    if settings.method == "adaptive":
        from ned_ops.methods.adaptive.method import Adaptive

        return Adaptive(settings.adaptive)
    if settings.method == "evidence":
        from ned_ops.methods.evidence.method import EvidenceMethod

        return EvidenceMethod(settings.evidence)
    from ned_ops.methods.linkgraph.method import Linkgraph

    return Linkgraph(settings.linkgraph)


def cuts_lone_mentions(settings: Settings) -> bool:
    """Whether a block's only mention, which no method sees, falls under a size cut."""
    return settings.method == "linkgraph" and settings.linkgraph.min_cluster > 1
