"""MediaWiki dumps: their XML, their slices, their compression and their wikitext."""

import bz2
from contextlib import suppress
from io import BytesIO
from itertools import combinations, pairwise
from random import Random

import pyarrow as pa

from ned_ops.document import DOCUMENTS
from ned_ops.errors import InputError
from ned_ops.gold import bzip2, dump, graph
from ned_ops.gold.titles import Wiki
from ned_ops.gold.wikitext import parse
from tests.fuzz.files import read
from tests.fuzz.target import target
from tests.gold.wikis import VELDA, header, page


def whole_dump(data):
    with suppress(InputError):  # a damaged header stops the run, with a message
        wiki = dump.read_header(data, "a.xml")
        outcome = read("a.xml", data)
        pages = [p for p in dump.read_pages([(True, data)], wiki) if isinstance(p, dump.Page)]
        if pages:
            for table in graph.wiki_tables(pages, wiki).values():
                table.validate(full=True)
        if outcome.documents:
            graph.crawl_edges(pa.Table.from_pylist(outcome.documents, DOCUMENTS), [wiki])


def slices(data):
    def pages(*bounds):
        parts = (dump.file_slice(BytesIO(b"<" + data), *pair) for pair in pairwise(bounds))
        found = (record for part in parts for record in dump.read_pages(part, Wiki()))
        return [getattr(record, "reason", record) for record in found]

    size = len(data) + 1
    cuts = sorted(Random(data).choices(range(size), k=3))
    assert pages(0, *cuts, size) == pages(0, size)


def bzip2_blocks(data):
    with suppress(InputError):
        found = list(bzip2.blocks(BytesIO(data), 0))
        start = Random(data).randint(0, len(data))
        assert list(bzip2.blocks(BytesIO(data), start)) == [b for b in found if b[0] >= start]
        try:
            expected = bz2.decompress(data)
        except OSError, ValueError:
            return
        assert b"".join(content for _, content in found).startswith(expected)


def wikitext(data):
    """A page reads the same whatever its neighbours, and each link is where it is said to be."""
    source = data.decode(errors="ignore")
    cuts = sorted(Random(data).choices(range(len(source) + 1), k=4))
    parts = [source[first:stop] for first, stop in combinations([0, *cuts, len(source)], 2)]
    text, _, links = parse(pa.array([source, *parts, source], pa.large_string()), Wiki())
    text.validate(full=True)
    links.validate(full=True)
    texts = text.to_pylist()
    assert texts[0] == texts[-1]
    for link in links.select(["row", "start", "end", "anchor"]).to_pylist():
        assert texts[link["row"]][link["start"] : link["end"]] == link["anchor"]


_PAGES = (
    page("Velda", "Old.", VELDA["Velda"])
    + page("Lamp city", "#REDIRECT [[Velda]]", redirect="Velda")
    + page("Talk:Velda", "Hello", ns=None)
)
_XML = """<page> </page> <revision> </revision> <title> </title> <ns> </ns> <text> </text>
    <redirect/> </mediawiki> <base> < > / " & &#13; &amp; [[ ]] #REDIRECT : ? \\ ( [ * title="""

TARGETS = {
    "dump": target(whole_dump, [header() + _PAGES + "</mediawiki>"], _XML),
    "dump_slices": target(slices, [_PAGES], _XML),
    "bzip2": target(
        bzip2_blocks,
        [b"".join(bz2.compress(text.encode()) for text in (_PAGES, "", "Ana"))],
        more=[b"BZh9", bzip2.BLOCK.to_bytes(6), bzip2.STREAM_END.to_bytes(6), bz2.compress(b"Bo")],
    ),
    "wikitext": target(
        wikitext,
        [
            VELDA["Velda (disambiguation)"],
            "== A ==\n{|\n|-\n| x=1 | [[Senn|the ''river'']]s || [http://a.example Bo]\n|}\n"
            "[[File:A.png|[[Ilune]]]]<ref>{{a|{{{b}}}}} [[C&amp;D#e]]</ref><nowiki>[[</nowiki>",
        ],
        """[[ ]] [ ] {{ }} {{{ }}} | || ! = '' ''' * # : ; {| |} |- ---- <ref> </ref> <ref/>
        <pre> </pre> <nowiki> </nowiki> <math> </math> <br> <b> <!-- --> < > [[A]] [[a|B]] File: de:
        http:// [//a &amp; &#1; &#2; &#3; &#xD800; &nbsp; %ff %00 __TOC__ __ ( ) , _ A é
        \x01 \x02 \x03""",
    ),
}
