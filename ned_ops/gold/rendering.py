"""Turns wikitext's bytes into text: `render` applies the edits and drops the markup of lines and
tables, then `tidy` settles white space and finds where the link texts ended up."""

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.gold.pairing import BANG, BAR, COLON, DASH, LEFT_BRACE, NEWLINE, RIGHT_BRACE, SPACE

# XML cannot hold these bytes, so they are free to mark link texts and pages between the passes.
OPEN, CLOSE, PAGE_END = 1, 2, 3
QUOTE, APOSTROPHE, EQUALS, PLUS, STAR, HASH, SEMICOLON = b"\"'=+*#;"


@kernel
def render(bounds: Array, data: Array, skip: Array, put: Array) -> tuple[Array, Array, Array]:
    """The marked text, where each shown link starts in `data`, and whether it leads a list item."""
    out = np.empty(len(data) + len(bounds), np.uint8)
    shown, leads = np.empty(len(data) // 4 + 1, np.int64), np.empty(len(data) // 4 + 1, np.bool_)
    size, count = 0, 0
    for page in range(1, len(bounds)):
        at, stop = bounds[page - 1], bounds[page]
        fresh, muted, bullet = True, False, False  # nothing shown on this line yet; nor will be
        line, cell = 0, -1  # the mark that opened the line; where a cell's attributes would start
        while at < stop:
            byte, step = data[at], 1
            following = data[at + 1] if at + 1 < stop else NEWLINE
            if skip[at]:
                byte, step = put[at], skip[at]
                if byte == OPEN and not muted:
                    shown[count], leads[count] = at, bullet and fresh
                    count, cell = count + 1, -1
            elif byte == NEWLINE:
                fresh, muted, bullet, line, cell = True, False, False, 0, -1
            elif muted:
                byte = 0
            elif byte == APOSTROPHE and following == byte:
                while at + step < stop and data[at + step] == byte and not skip[at + step]:
                    step += 1
                byte = byte if step == 4 else 0
            elif fresh and not line and byte in (STAR, HASH):
                byte, bullet = 0, True
            elif fresh and not line and byte in (COLON, SEMICOLON):
                byte = 0
            elif fresh and not line and byte in (BAR, BANG, EQUALS):
                muted = byte == BAR and following in (DASH, RIGHT_BRACE)
                step += byte == BAR and following == PLUS
                line, cell, byte = EQUALS if byte == EQUALS else BAR, size, 0
            elif fresh and not line and byte == LEFT_BRACE and following == BAR:
                muted = True
            elif fresh and byte == DASH and (following == DASH or line == DASH):
                byte, line = 0, DASH
            elif line == EQUALS and byte == EQUALS:
                byte = 0
            elif line == BAR and byte in (BAR, BANG) and following == byte:
                byte, step, cell = NEWLINE, 2, size + 1
            elif line == BAR and byte == BAR:
                size, cell, byte = size if cell < 0 else min(cell, size), -1, 0
            if byte and not muted:
                out[size], size = byte, size + 1
                fresh = fresh and byte <= QUOTE and byte != OPEN
            at += step
        out[size], size = PAGE_END, size + 1
    return out[:size], shown[:count], leads[:count]


@kernel
def tidy(marked: Array, pages: int, links: int) -> tuple[Array, Array, Array]:
    """The pages' offsets and bytes, and a row for each link text.

    A row is its start and end in those bytes, then in code points of its page. A link text runs on
    through the letters that follow it, as "[[Persia]]n" does.
    """
    out, offsets = np.empty(len(marked), np.uint8), np.zeros(pages + 1, np.int64)
    texts = np.zeros((links, 4), np.int64)
    size, points, page, link, gap, at = 0, 0, 0, -1, 0, 0
    opening, inside, trailing = False, False, False
    while at < len(marked):
        byte, at = marked[at], at + 1
        if byte == 0xC2 and marked[at] == 0xA0:
            byte, at = SPACE, at + 1
        # Two-byte letters of Latin, Greek and Cyrillic, and bytes that continue a character.
        if trailing and not (97 <= byte <= 122 or 0xC3 <= byte <= 0xD4 or byte & 0xC0 == 0x80):
            inside, trailing = False, False
        if byte == OPEN:
            link, opening, inside = link + 1, True, False
        elif byte == CLOSE:
            opening, trailing = False, inside and not gap
            inside = trailing
        elif byte == PAGE_END:
            page, points, gap, opening, inside = page + 1, 0, 0, False, False
            offsets[page] = size
        elif byte <= SPACE:
            gap = NEWLINE if byte == NEWLINE or gap == NEWLINE else SPACE
        else:
            if gap and points:
                out[size], size, points = gap, size + 1, points + 1
            if opening:
                texts[link, 0], texts[link, 2], opening, inside = size, points, False, True
            out[size], size, gap = byte, size + 1, 0
            points += byte & 0xC0 != 0x80
            if inside:
                texts[link, 1], texts[link, 3] = size, points
    return offsets, out[:size], texts
