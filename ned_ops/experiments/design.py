"""What an experiment tries: variants of the settings, each on nested samples of the documents."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, get_args

import msgspec

from ned_ops.errors import UsageError
from ned_ops.settings.model import MethodName, Settings, load_settings

METHODS: tuple[str, ...] = get_args(MethodName)
MOST_RUNS = 1000
_GENERAL = ("part_size", "profile_size")  # the other settings that grouping alone reads


class Design(msgspec.Struct, kw_only=True, frozen=True):
    methods: Sequence[str] = METHODS
    sweep: Mapping[str, Sequence[Any]] = {}  # a setting's values; a method's own vary only that one
    fixed: Mapping[str, Any] = {}
    samples: Sequence[float] = (1.0,)  # shares of the documents
    seeds: Sequence[int] = (0,)
    reference: float | None = None  # the sample that the others are matched with


PRESETS = {
    # Sections 4, 6 and 7 of the paper. It does not give the values of its feature filters.
    "sarmento": Design(
        methods=("linkgraph",),
        sweep={"linkgraph.s_min": (0.2, 0.25, 0.3, 0.4)},
        fixed={
            "part_size": 3000,
            "linkgraph.weight": "tfidf",
            "linkgraph.similarity": "jaccard",
            "linkgraph.max_features": 5000,
            "linkgraph.min_cluster": 5,
            "linkgraph.big_share": 0.1,
            "linkgraph.top_features": 3,
        },
        samples=(0.005, 0.01, 0.02, 0.05),
        reference=0.01,
    )
}


class Variant(NamedTuple):
    label: str  # the swept settings: "s_min=0.2"
    settings: Settings


def design(preset: str | None = None, **given: Any) -> Design:
    """A preset, or every method as it is set, with the given fields in place of its own."""
    if preset and preset not in PRESETS:
        raise UsageError(f"There is no preset {preset!r}. The presets are {', '.join(PRESETS)}.")
    base = PRESETS[preset] if preset else Design()
    fields = msgspec.to_builtins(base) | {name: value for name, value in given.items() if value}
    if given.get("samples") and not given.get("reference"):
        fields["reference"] = None
    swept = {key.partition(".")[0] for key in fields["sweep"]} & set(METHODS)
    if swept and not preset and not given.get("methods"):
        fields["methods"] = sorted(swept)
    try:
        chosen = msgspec.convert(fields, Design)
    except msgspec.ValidationError as error:
        raise UsageError(f"Bad experiment: {error}") from None
    samples = sorted(set(chosen.samples))
    if not all(0 < share <= 1 for share in samples):
        raise UsageError("A sample is a share of the documents, above 0 and up to 1: 0.05 or 5%.")
    if chosen.reference is not None and chosen.reference not in samples:
        raise UsageError(f"The reference {chosen.reference:g} is not one of the samples.")
    for key, values in chosen.sweep.items():
        if key not in _GENERAL and key.partition(".")[0] not in chosen.methods:
            raise UsageError(
                f"Cannot sweep {key}. Give {' or '.join(_GENERAL)}, or a setting of "
                f"{' or '.join(chosen.methods)}, as in linkgraph.s_min."
            )
        if not values:
            raise UsageError(f"Give some values for {key}.")
    reference = chosen.reference or samples[len(samples) > 2]
    return msgspec.structs.replace(chosen, samples=samples, reference=reference)


def draws(design: Design) -> list[tuple[float, int]]:
    """Each sample's share and seed. All the documents are the same sample whatever the seed."""
    seeds = sorted(set(design.seeds))
    return [
        (share, seed) for share in design.samples for seed in seeds[: 1 if share == 1 else None]
    ]


def variants(design: Design, base: Settings) -> list[Variant]:
    found = []
    for method in dict.fromkeys(design.methods):
        keys = [key for key in design.sweep if key in _GENERAL or key.startswith(f"{method}.")]
        for values in product(*(dict.fromkeys(design.sweep[key]) for key in keys)):
            swept = dict(zip(keys, values, strict=True))
            label = ", ".join(f"{key.removeprefix(f'{method}.')}={v}" for key, v in swept.items())
            changes = {**design.fixed, **swept, "method": method}
            found.append(Variant(label, load_settings(overrides=base.model_dump() | changes)))
            if len(found) * len(draws(design)) > MOST_RUNS:
                raise UsageError(f"That is over {MOST_RUNS:,} runs. Sweep fewer values at a time.")
    return found
