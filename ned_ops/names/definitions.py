"""What one page says an acronym stands for holds for the whole lake.

The long name's mentions move to the acronym's block and stop conflicting with it. Whether they are
the same entity is still for their contexts to show.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import numbers
from ned_ops.text.hashing import combine


def with_blocks(definitions: pa.Table) -> pa.Table:
    """Adds the `standard_key` of each acronym, which is that of a name of one word."""
    word = numbers(definitions["name_acronym"]).astype(np.int64)
    return definitions.append_column("block", pa.array(combine(np.zeros_like(word), word)))


def lend_acronyms(mentions: pa.Table, definitions: pa.Table) -> pa.Table:
    """As though every page with a long name had defined its acronym."""
    if not len(definitions) or "name_expansion" not in mentions.column_names:
        return mentions
    row = pc.index_in(mentions["name_family"], definitions["name_expansion"].combine_chunks())
    lent = pc.and_(row.is_valid(), pc.equal(mentions["name_expansion"], 0))
    for column in ("name_expansion", "name_acronym"):
        values = pc.if_else(lent, definitions[column].take(row), mentions[column])
        mentions = mentions.set_column(mentions.schema.get_field_index(column), column, values)
    return mentions
