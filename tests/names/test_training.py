import numpy as np
import pyarrow as pa

from ned_ops.names.casing import CASING, casing_table
from ned_ops.names.texts import Texts
from ned_ops.names.types import PERSON, PLACE
from ned_ops.names.vocabulary import vocabulary
from training.tagger import cleaned, train


def test_training_learns_types_from_context():
    def passage(opening, name, label):
        span = {"start": len(opening), "end": len(opening + name), "label": label}
        return {"text": f"{opening}{name} today", "spans": [span]}

    names = [f"{a}{b}x" for a in "BCDFGHKLMN" for b in "aeiou"]
    passages = [passage("We met ", name, "PER") for name in names]
    passages += [passage("We flew to ", name, "LOC") for name in names]
    nothing = (np.zeros(0, np.uint32),) * 2
    tagger = train(pa.Table.from_pylist(passages), [nothing, nothing], vocabulary())
    texts = Texts(pa.array(["We met Zorp today", "We flew to Zorp today"]))
    spans = tagger.tag(texts, np.ones(2, bool), casing_table(CASING.empty_table()))
    assert texts.slice(spans).to_pylist() == ["Zorp", "Zorp"]
    assert spans.types.argmax(axis=1).tolist() == [PERSON, PLACE]


def test_what_the_teacher_was_unsure_of_is_not_taught():
    spans = [
        {"start": 0, "end": 5, "label": "PER", "score": 0.4},
        {"start": 9, "end": 13, "label": "LOC", "score": 0.99},
    ]
    labels = [span["label"] for span in cleaned({"text": "Login to Oslo", "spans": spans})["spans"]]
    assert labels == [None, "LOC"]
