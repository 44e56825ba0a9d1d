"""Group one process's lines into records: tracebacks, a logger's messages, exits and plain text."""

import re
from collections.abc import Callable, Mapping
from typing import cast

from xla_errors.catalogue.rules import Level
from xla_errors.catalogue.signs import line_kinds, line_sign
from xla_errors.parse.frames import any_frame, part
from xla_errors.parse.lines import Line
from xla_errors.parse.records import Exit, Kind, Link, Record

# A retry loop that raises from within its handler makes a chain without end.
MAX_CHAIN = 30
_LINKS = ("caused", "during", "member")
_SIGNS = (
    *("quoted_source", "quotation", "exception", "traceback", "failed_test", "passing_section"),
    *("test_section", *_LINKS, "ignored", "fatal", "failure"),
)
_LEVEL = re.compile(
    r"(?:^|[\s\[])([IWEFC])(?:\d{4}|[\s\]]|$)|\b(DEBUG|INFO|WARN|ERROR|CRITICAL|FATAL)"
    r"|(W)arning: |\[(debug|info|warning|error) *\]"
)
_LEVELS: dict[str, Level] = {"D": "info", "I": "info", "W": "warning", "E": "error", "C": "error"}
_LOGGED_BY = re.compile(r"\S+:\d+\]")


def sign_of(line: Line) -> str | None:
    """Return the name of the sign that a line opens with, or `frame`."""
    text = line.text.lstrip()
    if found := line_kinds(*_SIGNS).match(text):
        return found.lastgroup
    return "frame" if any_frame().match(text) or text.startswith('File "') else None


class Splitter:
    """Takes the lines in order. `quoted` collects those that are source code, and not output."""

    def __init__(self, exits: Mapping[int, Exit], is_work: Callable[[int], bool]) -> None:
        self.records = [Record("text", 0, 0, 0)]
        self.quoted: set[int] = set()
        self._exits = exits
        self._is_work = is_work
        self._frame_indent: int | None = None
        self._previous_text = ""
        self._previous_stream: str | None = None
        self._last_said = ""
        """The last line with more in it than a ruler."""
        self._announced: str | None = None
        """A sign that says what the next traceback is: a link of a chain, or ignored."""
        self._interrupted: list[Record] = []
        """Tracebacks that other threads' lines have cut short, and that may yet go on."""
        self._in_listing = False
        """Within the source and the variables that pytest prints above an exception."""
        self._in_passes = False

    @property
    def _current(self) -> Record:
        return self.records[-1]

    def add(self, index: int, line: Line) -> None:
        sign = sign_of(line)
        # A row of sacct opens like a numbered line of source: `81       fit    TIMEOUT`.
        if sign == "quoted_source" and index in self._exits and not self._current.is_open:
            sign = None
        indent = len(line.text) - len(line.text.lstrip())
        if self._is_quoted(line, sign, indent):
            self.quoted.add(index)
        elif self._current.is_open and _ends_traceback(self._current, line, sign):
            self._close_traceback(index)
        elif not (self._current.is_open and self._continues_traceback(index, line, sign)):
            self._place(index, line, sign)
        if sign == "frame":
            self._frame_indent = indent
        self._current.end = index + 1
        self._previous_text = line.text
        self._last_said = line.text if line.text.strip(" -=") else self._last_said
        self._previous_stream = line.entry.stream if line.entry else None

    def _is_quoted(self, line: Line, sign: str | None, indent: int) -> bool:
        if sign == "passing_section" or (sign == "test_section" and line.text.startswith("=")):
            self._in_passes = sign == "passing_section"
        if self._in_passes:
            return True
        if self._in_listing:
            ends_listing = sign in ("traceback", "failed_test", "test_section")
            self._in_listing = line.margin != "E" and not ends_listing
            return self._in_listing and sign != "frame"
        under_frame = self._frame_indent is not None and indent > self._frame_indent
        if under_frame and sign not in ("frame", "exception") and line.margin != "E":
            return True
        # An exception's own text may well hold a `#` or a setting.
        return sign == "quoted_source" or (sign == "quotation" and self._current.level != "raised")

    def _close_traceback(self, index: int) -> None:
        current = self._current
        current.kind, current.level, current.is_open = "exception", "raised", False
        current.headline, current.exit = index, self._exits.get(index)
        self._frame_indent = None

    def _continues_traceback(self, index: int, line: Line, sign: str | None) -> bool:
        if sign == "traceback":  # under pytest's heading, with --tb=native
            return self._current.is_test and index == self._current.start + 1
        if sign == "frame":
            return True
        if sign in ("failed_test", "test_section", "ignored", "fatal") or index in self._exits:
            return False
        level, logged_by = _read_header(line)
        return (level == "plain" or self._is_same_message(logged_by)) and not self._is_work(index)

    def _is_same_message(self, logged_by: str) -> bool:
        return bool(logged_by) and logged_by == self._current.logged_by

    def _place(self, index: int, line: Line, sign: str | None) -> None:
        """Start a new record at a line, unless the line goes on with the current one."""
        was_in_stack, self._frame_indent = self._frame_indent is not None, None
        level, logged_by = _read_header(line)
        new = Record("text", index, index, index, level, logged_by, self._exits.get(index))
        if sign in (*_LINKS, "ignored"):
            self._announce(new, sign)
        elif self._opens_traceback(sign):
            self._open_traceback(new, sign)
        elif self._is_exception(line, sign, level):
            # `... The error was:` and a stack within a message both lead to an inner exception.
            is_inner = was_in_stack or self._previous_text.endswith(":")
            if self._interrupted or not (self._current.level == "raised" and is_inner):
                new.kind, new.level = "exception", "raised"
                self._append_exception(new)
        elif kind := self._kind_of_failure(new, line, sign):
            new.kind = kind
            self._append(new)
        elif sign == "test_section" or self._starts_message(new) or self._is_printed_after(line):
            if "Captured" in line.text and self._current.level == "raised":
                self._current.chain[0].is_test = True  # its heading was not pasted
            self._append(new)

    def _announce(self, new: Record, sign: str) -> None:
        self._announced = sign
        if sign == "ignored":
            self._append(new)
        elif self._current.is_test:  # pytest gives the next exception no heading
            self._open_traceback(new, "failed_test")

    def _opens_traceback(self, sign: str | None) -> bool:
        if sign != "frame":
            return sign in ("traceback", "failed_test")
        # Frames under an exception or an exit are part of it, unless a cut traceback goes on.
        return bool(self._interrupted) or self._current.kind not in ("exception", "exit")

    def _open_traceback(self, new: Record, sign: str | None) -> None:
        new.is_open, new.is_test, new.exit = True, sign == "failed_test", None
        new.level = "plain"
        self._in_listing = new.is_test
        if sign == "traceback" and self._current.level == "raised":
            self._current.passes_on = bool(line_sign("leads_on").match(self._last_said))
        if sign == "frame" and not self._interrupted:
            self._append(new)  # frames with no heading are a failure only if an exception follows
        else:
            new.kind = "exception"
            self._append_exception(new, resumes=sign == "frame")

    def _is_exception(self, line: Line, sign: str | None, level: Level) -> bool:
        if line.margin == "E" and self._current.level != "raised":
            return True
        return sign == "exception" and level not in ("info", "warning")

    def _append_exception(self, new: Record, *, resumes: bool = False) -> None:
        previous, announced = self._current, self._announced
        self._announced = None
        # One exception with no traceback may follow another: `RuntimeError: ...`, `KeyError: ...`.
        is_linked = announced or not (new.is_open or previous.link == "follows")
        if self._interrupted and (resumes or not new.is_open):
            new.resumes = self._interrupted.pop()
            new.resumes.kind, new.is_ignored = "text", new.resumes.is_ignored
        elif announced == "ignored":
            new.is_ignored = True
        elif previous.level == "raised" and is_linked and len(previous.chain) < MAX_CHAIN:
            new.link = cast(Link, announced or "follows")
            new.chain, new.is_ignored = previous.chain, previous.is_ignored
            new.chain.append(new)
        self._append(new)

    def _append(self, new: Record) -> None:
        if self._current.is_open and self._current.kind == "exception":
            self._interrupted.append(self._current)
        new.amid = next(iter(self._interrupted), None)
        self.records.append(new)

    def _kind_of_failure(self, new: Record, line: Line, sign: str | None) -> Kind | None:
        if new.exit:
            # The threads of a dump belong to the crash or the timeout above them.
            is_thread = self._current.kind == "exit" and part("thread").match(line.text.lstrip())
            if is_thread and self._current.exit and self._current.exit.ending in ("crash", "hang"):
                return None
            return "exit"
        if sign == "fatal" or (new.level == "fatal" and not self._continues_fatal(new)):
            return "fatal"
        return "failure" if sign == "failure" and self._stands_alone(new) else None

    def _continues_fatal(self, new: Record) -> bool:
        return self._current.kind == "fatal" and self._is_same_message(new.logged_by)

    def _stands_alone(self, new: Record) -> bool:
        """Whether a line that opens with a status is a message, and not part of one."""
        if new.level != "plain":
            return new.level == "error" and not self._is_same_message(new.logged_by)
        return self._current.kind == "text" and not self._previous_text.endswith(":")

    def _is_printed_after(self, line: Line) -> bool:
        """What `print` flushes after a traceback is no part of the exception's message."""
        streams = self._previous_stream, line.entry and line.entry.stream
        return self._current.level == "raised" and streams == ("stderr", "stdout")

    def _starts_message(self, new: Record) -> bool:
        current = self._current
        if self._is_same_message(new.logged_by):
            return False
        if new.level != "plain":
            return True
        if new.logged_by:  # on a line of its own, where a long header was wrapped
            return bool(current.logged_by or self._previous_text)
        return (current.kind != "text" or current.level == "error") and self._is_work(new.start)


def _ends_traceback(traceback: Record, line: Line, sign: str | None) -> bool:
    if line.margin == "E" or sign in ("exception", "failure"):
        return True
    # A wrapped warning, `train.py:93:` and then `UserWarning: ...`, looks like a frame and its end.
    if traceback.kind == "text" and line.header is not None:
        return False
    return sign is None and bool(line_sign("traceback_end").match(line.text))


def _read_header(line: Line) -> tuple[Level, str]:
    if line.header is None:
        return "plain", ""
    # A header of no width only marks a line that opens with its level.
    header = line.header.strip() or line.text.lstrip()
    logged_by = _LOGGED_BY.search(line.header)
    found = _LEVEL.search(header)
    letter = found[found.lastindex or 0][0].upper() if found else ""
    is_fatal = letter == "F" and line_sign("fatal_header").match(header)
    return "fatal" if is_fatal else _LEVELS.get(letter, "plain"), logged_by[0] if logged_by else ""
