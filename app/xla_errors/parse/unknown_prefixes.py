"""Learn a prefix that `content/signs.toml` does not list, from the log that has it.

Any script or logger can put its own words before each line of a job:

    [train] Traceback (most recent call last):
    [train]   File "/srv/fit.py", line 9, in <module>

A traceback's heading can only open a line, so `[train]` is no part of what the job printed.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from xla_errors.catalogue.signs import line_kinds, line_sign, text_sign

# Each prefix is tried on every line, so a log full of look-alikes must not make many.
MAX_PREFIXES = 8
_OPENINGS = ("opens_stack", "opens_exception", "opens_record", "opens_death", "fatal")
_NUMBER = re.compile(r"\d+", re.ASCII)
_ZEROS = str.maketrans("123456789", "0" * 9)
_LETTER = re.compile("[A-Za-z]")


def learn(texts: Sequence[str]) -> re.Pattern[str] | None:
    """Return a regex for the prefixes of these lines, whatever numbers are in them."""
    shapes = sorted(islice(_shapes(texts), MAX_PREFIXES), key=len, reverse=True)
    either = "|".join(re.escape(shape).replace("0", r"\d+") for shape in shapes)
    return re.compile(rf" *(?:{either})(?: |(?<!\w)|(?!\w))", re.ASCII) if shapes else None


def _shapes(texts: Sequence[str]) -> Iterator[str]:
    """One line proves nothing, since a message may quote another: `Cannot load: KeyError: 'w'`.

    So the line above or below must have the same words, before something of another kind.
    """
    # Lines that differ only in their digits are split once. Unlike a shape, they keep the length
    # of each number, which an opening such as `E0314 09:20:00` is known by.
    lines = [text.strip().translate(_ZEROS) for text in texts]
    splits = {line: _split(line) for line in set(lines)}

    @cache
    def is_on_every_line(shape: str) -> bool:
        return all(_shape(line).startswith(shape) for line in splits)

    seen: set[str] = set()
    for index, line in enumerate(lines):
        lead, kind = splits[line]
        if not lead or (shape := _shape(lead)) in seen:
            continue
        # A healthy job lists its results so: `file 7: UnicodeDecodeError: ...`, `file 8: ok`.
        if kind == "opens_exception" and not is_on_every_line(shape):
            continue
        neighbours = lines[max(index - 1, 0) : index + 2]
        if any(_shape(each).startswith(shape) and splits[each][1] != kind for each in neighbours):
            seen.add(shape)
            yield shape


def _split(line: str) -> tuple[str, str | None]:
    """Return a possible prefix, and the kind of opening that follows it."""
    found = _lead_and_opening().match(line)
    if found is None:
        return "", None
    lead = found[1].rstrip()
    return lead if _may_be_prefix(lead, line) else "", found.lastgroup


@cache
def _lead_and_opening() -> re.Pattern[str]:
    lead = r"(.{0,200}?)(?<![^\s\]|>:)])"
    return re.compile(f"{lead}(?:{line_kinds(*_OPENINGS).pattern})", re.ASCII)


def _shape(text: str) -> str:
    return _NUMBER.sub("0", text)


def _may_be_prefix(lead: str, line: str) -> bool:
    """These mean something: `# `, `step 12: `, `Skipping a file: `, `srun: error: task 3: `."""
    return bool(
        _LETTER.search(lead)
        and not text_sign("progress", "handled").search(lead.encode())
        and not line_sign("launcher_lines", "quoted_source", "quotation", "exception").match(line)
    )
