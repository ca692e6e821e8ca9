import itertools
import unicodedata

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from ned_ops.text.hashing import keys_of
from ned_ops.text.tokens import CAPITAL, DIGIT, LOWER, UPPER, tokenize

MASK = (1 << 64) - 1


def plain_hash(units):
    state = 0xCBF29CE484222325
    for unit in units:
        state = (state ^ unit) * 0x100000001B3 & MASK
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & MASK
    state = (state ^ state >> 27) * 0x94D049BB133111EB & MASK
    return state ^ state >> 31


@given(st.lists(st.text()), st.integers(0, 3))
def test_keys_are_the_specified_hash(texts, skipped):
    found = keys_of(pa.array(texts, pa.string())[skipped:])
    assert [key & MASK for key in found.tolist()] == [
        plain_hash(t.encode()) for t in texts[skipped:]
    ]


@given(st.lists(st.text("aZ9éΩж\u0301 .,\n-😀€")))
def test_words_are_runs_of_letters_digits_and_marks(texts):
    tokens = tokenize(pa.array(texts, pa.string()))
    for row, text in enumerate(texts):
        runs = itertools.groupby(text, lambda c: unicodedata.category(c)[0] in "LNM")
        words = ["".join(run) for is_word, run in runs if is_word]
        mine = slice(*tokens.offsets[row : row + 2])
        assert [
            text[a:b] for a, b in zip(tokens.start[mine], tokens.end[mine], strict=True)
        ] == words
        lowered = (map(ord, word.casefold()) for word in words)
        assert tokens.word[mine].tolist() == [plain_hash(word) >> 32 for word in lowered]


def test_shapes_and_what_comes_before():
    tokens = tokenize(pa.array(["Acme Inc., McX r2\n東京"]))
    shapes = [CAPITAL | LOWER, CAPITAL | LOWER, CAPITAL | LOWER | UPPER, LOWER | DIGIT]
    assert tokens.shape[:4].tolist() == shapes
    assert "".join(map(chr, tokens.before)) == "\n , \n\0"
