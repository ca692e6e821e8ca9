"""The views in which two mentions are compared, and the lanes that hold the results."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

# Each view gives a cosine. The first nine are sets of weighted features, the others embeddings.
WORDS, NAMES, TITLE, SITE, LINKS, PLACES, WINDOW, NEAR, FULL_FORM, TOPIC, CONTEXT = range(11)
SPARSE, VIEWS = 9, 11
DESCRIPTIONS = (
    "words on the page",
    "other names on the page",
    "title",
    "site and e-mail addresses",
    "links between pages",
    "places on the page",
    "words near the name",
    "names next to the name, and lists",
    "full form or region of the name",
    "topic of the page",
    "topic near the name",
)

# A pair of mentions has a lane for each view, and then lanes that combine the views:
#   its wording is the sparse cosines in these shares, and its meaning the embeddings' mean;
#   its agreement is the wording, counted for more where the meaning agrees.
WORDING_SHARES = np.array([1, 1.3, 0.2, 0.3, 0.1, 0.1, 1, 0.7, 0.1], np.float32) / np.float32(4)
AGREEMENT, ROOT_WORDING, MEANING, CLOSEST_WORDING, CLOSEST_MEANING = range(VIEWS, VIEWS + 5)
SUMS = CLOSEST_WORDING  # a pair of clusters has the sum of the lanes before this, else the maximum
LANES = 16


@register_jitable
def agreement(wording: Any, meaning: Any) -> Any:
    """Of two numbers in a kernel, or of two arrays."""
    zero = np.float32(0)
    related = np.maximum(meaning, zero)
    return wording * np.maximum(np.float32(0.4) + np.float32(2) * meaning, zero) + (
        np.float32(0.01) * related * related
    )
