"""Find the lines that show a process at work."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from xla_errors.catalogue.signs import text_sign
from xla_errors.parse.cleaning import without_digits
from xla_errors.parse.lines import Line
from xla_errors.parse.records import Work

# A progress line is short. A dump of a model or of a batch, which may name a step, is not.
MAX_WORK_CHARACTERS = 1000
# Progress lines of one kind open with the same words, whatever follows.
SHAPE_CHARACTERS = 12
# A program may well print two lines alike as it ends: one for each device, say.
SERIES_LINES = 3
_NOT_A_LETTER = re.compile(rb"[^a-zA-Z]+")
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_FULL_BAR = re.compile(r"\b(\d{1,18})/\1\b")
_STEP = re.compile(r"(?:step|iter|iteration)\D{1,9}(\d{1,18})", re.IGNORECASE)


class _Layout(NamedTuple):
    shape: str
    readings: list[slice]
    loss: Literal["number", "nan"] | None


def work_at(index: int, line: Line) -> Work | None:
    text = line.text
    if len(text) > MAX_WORK_CHARACTERS:
        return None
    layout = _layout(_zeroed(text))
    if layout is None:
        return None
    reading = tuple(text[at] for at in layout.readings)
    # Keras also prints a full bar for each epoch, as a plain line: `391/391 ━━━━ 20s`.
    is_bar = "%|" in text or ("━" in text and not _FULL_BAR.search(text))
    return Work(index, layout.shape, reading, _is_prompt(line), layout.loss, is_bar)


def series(lines: Iterable[tuple[int, Line]]) -> Iterator[list[Work]]:
    """Yield each group of lines that differ only in their numbers, and may well be work."""
    alike: dict[str, list[tuple[int, Line]]] = defaultdict(list)
    for index, line in lines:
        if len(line.text) <= MAX_WORK_CHARACTERS:
            alike[without_digits(line.text).replace(" ", "")].append((index, line))
    for shape, members in alike.items():
        if len(members) >= SERIES_LINES and _may_be_series(members[0][1].text):
            yield [
                Work(index, shape, (line.text,), _is_prompt(line), is_guessed=True)
                for index, line in members
            ]


def _may_be_series(text: str) -> bool:
    zeroed = _zeroed(text)
    is_other = text_sign("not_progress", "not_series").search(zeroed)
    return bool(text_sign("series").search(zeroed)) and not is_other


def _zeroed(text: str) -> bytes:
    """The signs of work see every digit as 0."""
    return text.encode("ascii", "replace").translate(_ZEROS)


def _is_prompt(line: Line) -> bool:
    is_logged = line.has_level or (line.entry and line.entry.stream == "stderr")
    return bool(is_logged) and "%|" not in line.text


def step_in(line: Line) -> int | None:
    found = _STEP.search(line.text)
    return int(found[1]) if found else None


@lru_cache(maxsize=1024)  # most of a log is a few layouts, with other numbers in them
def _layout(zeroed: bytes) -> _Layout | None:
    readings = [slice(*found.span()) for found in text_sign("progress").finditer(zeroed)]
    if not readings or text_sign("not_progress").search(zeroed):
        return None
    shape = _NOT_A_LETTER.sub(b"", zeroed)[:SHAPE_CHARACTERS].decode()
    if text_sign("nan_loss").search(zeroed):
        return _Layout(shape, readings, "nan")
    return _Layout(shape, readings, "number" if text_sign("loss").search(zeroed) else None)
