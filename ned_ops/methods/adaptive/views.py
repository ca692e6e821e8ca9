"""The views in which two mentions are compared, and the lanes that hold the results."""

import numpy as np

# Each view gives a cosine. The first nine are sets of weighted features, the others embeddings.
WORDS, NAMES, TITLE, SITE, LINKS, PLACES, WINDOW, NEAR, FACTS, TOPIC, CONTEXT = range(11)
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
    "birth year and full form of the name",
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
