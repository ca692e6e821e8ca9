"""The views in which two mentions are compared. Each gives a cosine."""

# Sets of weighted features: first the page's, then the mention's own.
WORDS, NAMES, TITLE, SITE, LINKS, PLACES, WINDOW, PHRASES, NEAR, BESIDE, FACTS = range(11)
SPARSE = 11
TOPIC, CONTEXT, ROLE = range(SPARSE, 14)  # embeddings
VIEWS = 14

# A pair of clusters has a lane for each view's sum, and two for its closest pair of mentions.
CLOSEST_WORDING, CLOSEST = 14, 15
LANES = 16

DESCRIPTIONS = (
    "words on the page",
    "other names on the page",
    "title",
    "site and e-mail addresses",
    "links between pages",
    "places on the page",
    "words near the name",
    "phrases near the name",
    "names next to the name",
    "words right beside the name",
    "birth year and full form of the name",
    "topic of the page",
    "topic near the name",
    "kind of thing that the wording implies",
)
