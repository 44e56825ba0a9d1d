"""Turn a window's raw rows into clean lines, each with its process, stream and time."""

import re
from collections.abc import Iterator

from msgspec import Struct

from xla_errors.catalogue.signs import line_sign
from xla_errors.parse import cleaning, unknown_prefixes
from xla_errors.parse.clocks import platform_time, printed_time
from xla_errors.read.entries import Decoder, Entry
from xla_errors.read.own_output import is_own_line
from xla_errors.read.prefixes import inherits, joined, split_prefixes
from xla_errors.scan.windows import Window

_ONLY_A_TIME = re.compile(r"[\d\WT]+")


class Line(Struct):
    """`prefix` is what launchers added, `header` what the logger added, `text` the rest."""

    number: int
    host: str | None
    prefix: str
    header: str | None
    text: str
    margin: str = ""
    """The mark that a box or pytest put before it: `E` on an exception's lines."""
    entry: Entry | None = None
    breaks: tuple[int, ...] = ()
    """For a line that a terminal wrapped: how far from the end of `text` each later row began."""

    @property
    def shown(self) -> str:
        return (self.header or "") + self.text

    @property
    def has_level(self) -> bool:
        """A time with no level may be the program's own: `print(datetime.now(), "step", step)`."""
        return self.header is not None and not _ONLY_A_TIME.fullmatch(self.header)

    @property
    def written_at(self) -> float | None:
        """The time by the program's own logger."""
        return printed_time(self.header) if self.header else None

    @property
    def received_at(self) -> float | None:
        """The time by whatever collected the line, which is later if the program buffered it."""
        if self.entry and self.entry.time is not None:
            return platform_time(self.entry.time)
        return printed_time(self.prefix) if self.prefix else None

    def number_at(self, characters_from_end: int) -> int:
        return self.number + sum(characters_from_end <= distance for distance in self.breaks)


class _Row(Struct):
    number: int
    pieces: list[str]
    entry: Entry | None = None
    breaks: tuple[int, ...] = ()


def clean(window: Window, decoder: Decoder | None = None) -> list[Line]:
    """Return the lines that are not blank. Several may share a number."""
    rows = list(_export_rows(window, decoder) if decoder else _text_rows(window))
    parts = split_prefixes([piece for row in rows for piece in row.pieces])
    heading = line_sign("headings")
    lines: list[Line] = []
    bars: dict[str | None, str] = {}
    host = section = window.section
    for row in rows:
        if found := heading.fullmatch(row.pieces[0]):
            host = section = found[1]
        outer = joined(section, row.entry.process) if row.entry else section
        for position in range(len(row.pieces)):
            named, prefix, rest = next(parts)
            margin, text = cleaning.strip_margin(rest)
            if outer:
                named = joined(outer, named)
            # The pieces of one row are one process's, unless a piece has a prefix of its own.
            if not (named == outer if position else inherits(named, text, host)):
                host = named
            if is_own_line(text):
                continue
            if text and not ("%|" in text and _is_redrawn(text, host, bars)):
                header, text = _split_header(text)
                lines.append(
                    Line(row.number, host, prefix, header, text, margin, row.entry, row.breaks)
                )
    if learnt := unknown_prefixes.learn([line.text for line in lines]):
        for line in lines:
            _take_off(learnt, line)
        return [line for line in lines if line.text and not is_own_line(line.text)]
    return lines


def _take_off(prefix: re.Pattern[str], line: Line) -> None:
    """Move a prefix out of a line's text, and read the rest anew."""
    found = prefix.match(line.text)
    if found is None:
        return
    lead, is_loggers = (line.header or "") + found[0], line.has_level
    margin, rest = cleaning.strip_margin(line.text[found.end() :])
    header, line.text = _split_header(rest)
    line.margin = margin or line.margin
    if header is None and is_loggers:  # the logger's name: `09:20:00 ERROR root: `
        line.header = lead
    else:
        line.prefix, line.header = line.prefix + lead, header


def _text_rows(window: Window) -> Iterator[_Row]:
    text = cleaning.plain_text(b"\n".join([*window.rows, b""]).decode(errors="replace"))
    rows = text.split("\n")[:-1]
    if " P " in text:
        _join_partial(rows)
    for index, row, breaks in cleaning.join_wrapped(rows):
        yield _Row(window.numbers[index], cleaning.pieces(row), breaks=breaks)


def _join_partial(rows: list[str]) -> None:
    """CRI cuts a long line into rows: `<time> stderr P first part`, `<time> stderr F the rest`."""
    begun: dict[str, tuple[int, list[str]]] = {}
    for index, row in enumerate(rows):
        _, stream, _, rest = [*row.split(" ", 3), "", "", ""][:4]
        is_partial = line_sign("partial").match(row)
        if stream in begun:
            begun[stream][1].append(rest)
            rows[index] = ""
            if not is_partial:
                first, parts = begun.pop(stream)
                rows[first] += "".join(parts)
        elif is_partial:
            begun[stream] = index, []
    for first, parts in begun.values():
        rows[first] += "".join(parts)


def _export_rows(window: Window, decoder: Decoder) -> Iterator[_Row]:
    whole: list[tuple[int, Entry, list[str]]] = []
    begun: dict[tuple[str | None, str | None], list[str]] = {}
    for number, entry in zip(window.numbers, map(decoder, window.rows), strict=True):
        parts = begun.pop((entry.process, entry.stream), [])
        if not parts:
            whole.append((number, entry, parts))
        parts.append(entry.text)
        if entry.is_partial:
            begun[entry.process, entry.stream] = parts
    for number, entry, parts in whole:
        texts = cleaning.plain_text("".join(parts)).split("\n")
        if entry.process:
            entry = entry._replace(process=cleaning.as_name(entry.process))
        yield _Row(number, [piece for text in texts for piece in cleaning.pieces(text)], entry)


def _split_header(text: str) -> tuple[str | None, str]:
    header = line_sign("headers").match(text, len(text) - len(text.lstrip()))
    return (text[: header.end()], text[header.end() :]) if header else (None, text)


def _is_redrawn(text: str, host: str | None, bars: dict[str | None, str]) -> bool:
    """Whether a line is a progress bar that has not moved. Those come between any two lines."""
    bar = cleaning.PROGRESS_BAR.search(text)
    if bar is None or bars.get(host) == bar["done"]:
        return bar is not None
    bars[host] = bar["done"]
    return False
