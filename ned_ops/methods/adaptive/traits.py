"""What kind of page and name a mention has. None of these compares two mentions."""

TRAITS = (
    "length",  # of the page
    "name density",
    "unknown words",  # the share that the lexicon lacks
    "prose",  # the share of stop words, of which lists and records have few
    "has title",
    "has site",
    "in text",  # the name occurs there
    "in title",
    "salience",  # how often the page repeats the name's words
    "person",
    "organisation",
    "place",
    "name words",
    "name rarity",  # of its rarest word, in English
    "other uses",  # how many more pages have its rarest word than have the name
    "fit",  # the cosine between its words' embedding and its context's
)
