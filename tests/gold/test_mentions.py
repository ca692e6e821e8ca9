import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.gold import urls
from ned_ops.gold.mentions import mentioned
from ned_ops.gold.titles import Wiki


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("a trip to Paris, Texas", "Paris", True),
        ("In Paris it rains", "Paris", True),
        ("the PARIS of old", "Paris", True),
        ("a Parisian", "Paris", False),
        ("with Paris Hilton", "Paris", False),
        ("with Matthew Paris", "Paris", False),
        ("plaster of paris", "Paris", False),
        ("Life is short, and life is sweet.", "Life", False),
        ("a life in Life magazine", "Life", True),
        ("at St. John's College", "St. John's College", True),
        ("New\nYork", "New York", False),
        ("他住在北京市", "北京", True),
        ("anything", "?!", False),
    ],
)
def test_what_counts_as_a_mention(text, name, expected):
    one = np.zeros(1, np.int64)
    assert mentioned(pa.array([text]), pa.array([name]), one, one).tolist() == [expected]


WORDS = st.sampled_from(["Ann", "Bo", "Cy", "of"])
NAMES = ["Ann", "Bo", "Ann Bo", "Ann Cy", "Bo of Cy"]


@settings(max_examples=60)
@given(st.lists(st.lists(WORDS, max_size=8), min_size=1, max_size=3), st.randoms())
def test_mentions_agree_with_a_plain_search(texts, random):
    pairs = [(row, name) for row in range(len(texts)) for name in range(len(NAMES))]
    pairs = random.sample(pairs, random.randint(1, len(pairs)))
    padded = [" ".join(["of", *words, "of"]) for words in texts]
    found = mentioned(pa.array(padded), pa.array(NAMES), *np.array(pairs).T)
    assert found.tolist() == [f"of {NAMES[name]} of" in padded[row] for row, name in pairs]


@pytest.mark.parametrize(
    ("url", "title"),
    [
        ("http://en.wikipedia.org/wiki/Paris,_Texas#History", "Paris, Texas"),
        ("https://en.m.wikipedia.org/wiki/paris_%28mythology%29?x=1", "Paris (mythology)"),
        ("HTTPS://EN.Wikipedia.org:443/wiki/S%C3%A3o%20Paulo", "São Paulo"),
        ("//www.wikipedia.org/wiki/AC/DC", "AC/DC"),
        ("https://en.wikipedia.org/w/index.php?title=C%2B%2B&oldid=1", "C++"),
        ("https://en.wikipedia.org/wiki/Bad%FF", "Bad\ufffd"),
        ("https://en.wikipedia.org/w/index.php?title=Paris&action=edit", ""),
        ("https://fr.wikipedia.org/wiki/Paris", None),
        ("https://en.wikipedia.org.example.com/wiki/Paris", None),
    ],
)
def test_titles_in_urls(url, title):
    given = pa.array([url])
    found = urls.titles_at(given.filter(urls.on_wiki(given, Wiki())), Wiki())
    assert found.to_pylist() == [title] * (title is not None)


def test_addresses_of_one_page_agree():
    forms = ["http://www.X.org/a%20b/", "https://m.x.org/a b#c", "//x.org/a%20b"]
    assert urls.addresses(pa.array(forms)).to_pylist() == ["x.org/a b"] * 3
