"""The part that a word can play in a name: closed classes listed here, open ones learnt."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, frozen
from ned_ops.names.lookup import look_up_all, table_of
from ned_ops.names.version import WEIGHTS
from ned_ops.names.words import name_words

# A word's roles are the union of these flags. The first five are learnt from Wikipedia.
MALE = 1
FEMALE = 2
GIVEN = 4
NOT_FAMILY = 8  # ends many names, but hardly any person's: "University", "Street"
PLACE = 16  # nearly always in the name of a place
HONORIFIC = 32  # a title wherever it opens a name
RANK = 64  # a title only in a person's name: "General Grant", but "General Motors"
GENERATION = 128
DEGREE = 256
LEGAL = 512
PARTICLE = 1024  # belongs to the family name that follows it
LINK = 2048  # joins the words of a name that is no person's
ABBREVIATION = 4096  # keeps its full stop at the end of a name
ARTICLE = 8192
GENDER = MALE | FEMALE
TITLE = HONORIFIC | RANK

_CLOSED = {
    HONORIFIC: "dr prof professor rev revd reverend hon mx sen gov lt sgt capt adm",
    HONORIFIC | MALE: "mr mister sir herr monsieur señor signor",
    HONORIFIC | FEMALE: "mrs ms miss dame frau madame mme mlle señora signora",
    RANK: """doctor president senator governor mayor judge justice general gen colonel col major maj
        captain lieutenant sergeant admiral commander chancellor minister prime secretary rep
        representative congressman congresswoman ambassador bishop archbishop cardinal rabbi imam
        pastor coach vice""",
    RANK | MALE: "king prince lord pope emperor sheikh father fr brother",
    RANK | FEMALE: "queen princess lady empress baroness sister",
    GENERATION: "jr sr jnr snr junior senior ii iii iv",
    DEGREE: "phd md esq dds mba cpa obe mbe cbe qc",
    LEGAL: """inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag sa
        sarl srl nv bv ab oy oyj pty pvt""",
    PARTICLE: """van von de der den del della di da das dos do du la le el al bin ibn ben ter ten
        zu af y""",
    LINK: "of the and & for on in at to upon und et für des",
    ABBREVIATION: "jr sr inc corp co ltd bros",
    ARTICLE: "the",
}
# Each word stands for the first of its group. Diminutives of several names are left out.
_SPELLINGS = """
    and &, jr jnr junior, sr snr senior, dr doctor, mr mister, prof professor, rev revd reverend,
    sen senator, gov governor, gen general, col colonel, capt captain, lt lieutenant,
    william bill billy willie wm, robert bob bobby rob, richard dick rick, james jim jimmy,
    joseph joe, thomas tom tommy, michael mike, david dave, daniel dan danny, anthony tony,
    andrew andy, charles charlie chuck, edward eddie, kenneth ken kenny, ronald ron, donald don,
    gregory greg, jeffrey jeff, timothy tim, matthew matt, nicholas nick, benjamin ben,
    lawrence larry, douglas doug, peter pete, philip phil, raymond ray, john johnny,
    elizabeth liz beth betty, margaret maggie peggy, susan sue, deborah debbie, rebecca becky,
    jennifer jenny, cynthia cindy, pamela pam, barbara barb, patricia patty, victoria vicky
"""


class Vocabulary(NamedTuple):
    roles: Array  # a `lookup` table of flags
    spellings: Array  # a `lookup` table of rows of `standard`
    standard: Array  # uint32 words; row 0 is unused

    def roles_of(self, words: Array) -> Array:
        return look_up_all(self.roles, frozen(words))

    def standardise(self, words: Array) -> Array:
        """Each word's standard spelling: "jr" for "Junior", "william" for "Bill"."""
        rows = look_up_all(self.spellings, frozen(words))
        return np.where(rows, self.standard[rows], words)


def _words(text: str) -> Array:
    return name_words(pa.array([text])).word


@cache
def vocabulary() -> Vocabulary:
    with np.load(WEIGHTS / "roles.npz") as learnt:
        return vocabulary_with(learnt["words"], learnt["roles"])


def vocabulary_with(learnt_words: Array, learnt_roles: Array) -> Vocabulary:
    """The closed classes, together with the roles learnt for other words."""
    closed = [(_words(text), role) for role, text in _CLOSED.items()]
    overruled = np.concatenate([words for words, role in closed if role & (TITLE | LINK)])
    kept = ~np.isin(learnt_words, overruled)
    listed = [learnt_words[kept], *(words for words, _ in closed)]
    flags = [learnt_roles[kept], *(np.full(len(words), role) for words, role in closed)]
    words, row = np.unique(np.concatenate(listed), return_inverse=True)
    roles = np.zeros(len(words), np.int64)
    np.bitwise_or.at(roles, row, np.concatenate(flags))

    groups = [_words(group) for group in _SPELLINGS.split(",")]
    rows = np.repeat(1 + np.arange(len(groups)), [len(group) - 1 for group in groups])
    spellings = table_of(np.concatenate([group[1:] for group in groups]), rows)
    standard = np.array([0, *(group[0] for group in groups)], np.uint32)
    return Vocabulary(table_of(words, roles), spellings, standard)
