"""Tells whether a large block has a few entities or many, which are joined in different ways."""

from enum import Enum

import numpy as np

from ned_ops.arrays import Array
from ned_ops.methods.adaptive.doubts import EVENNESS
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.adaptive.traits import FOREIGN, PERSON, UNKNOWN_WORDS, fame

# The chance that the model puts two mentions together, below which a name has many entities. A
# place or a people is more often split into its facets than a person is, and more so if famous.
SCATTERED, SCATTERED_PEOPLE, SCATTERED_ABROAD = 0.3, 0.4, 0.2
FAME_ALLOWANCE = 0.22
EVEN_OVERLAP = 0.04  # the mean agreement, as a share of the closeness
STANDING_OUT = 0.1  # the share of an unclear block that its largest cluster must have


class Census(Enum):
    FEW = "few"
    MANY = "many"
    # All pages overlap about evenly, in words that the lexicon lacks. That may be one entity's
    # doing or a small vocabulary's, and the model takes it for one entity either way.
    UNCLEAR = "unclear"


def take_census(space: Space, rows: Array, doubts: Array, overlap: Array) -> Census:
    """Going by what `merge_groups` made of a fair sample of the block."""
    traits = (space.traits[rows].mean(axis=0) / 255).astype(np.float32)
    is_foreign = traits[UNKNOWN_WORDS] > FOREIGN
    scattered = SCATTERED_ABROAD if is_foreign else SCATTERED
    scattered = SCATTERED_PEOPLE if traits[PERSON] > 0.5 else scattered
    if doubts[:, EVENNESS].mean() < scattered - FAME_ALLOWANCE * fame(traits):
        return Census.MANY
    if is_foreign and overlap.mean() > EVEN_OVERLAP:
        return Census.UNCLEAR
    return Census.FEW
