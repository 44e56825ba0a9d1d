"""Read the frames of a stack, and tell the reader's own code from a library's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from xla_errors.catalogue.forms import FrameForm, stacks
from xla_errors.catalogue.signs import line_sign
from xla_errors.diagnosis import Frame, Location
from xla_errors.parse.lines import Line

# A RecursionError has a thousand frames, and a minified line can be of any length.
MAX_FRAMES = 100
MAX_CODE_CHARACTERS = 300
# In a narrow box a path takes several rows. More than this are not one path.
MAX_PATH_ROWS = 10
_GROUP_NAME = re.compile(r"\(\?P<\w+>")
_DEFINITION = re.compile(r"\s*(?:async )?def (\w+)\(")
# `/srv/fit.py:12:4 (step)`, `"/srv/fit.py":12:4` and `source_file="/srv/fit.py" source_line=12`
_NAMED_LINE = re.compile(
    r"""(?:^|[\s"'(=])(?P<file>[^\s"'(=:]{1,500}\.(?:py|jl|exs?))"?(?::|\ source_line=)"""
    r"(?P<line>\d{1,9})(?::\d+)?(?: \((?P<function>[\w.<>]{1,200})\))?"
)


@cache
def part(name: str) -> re.Pattern[str]:
    return re.compile(stacks().parts[name])


@cache
def any_frame() -> re.Pattern[str]:
    return re.compile("|".join(_GROUP_NAME.sub("(?:", form.regex) for form in stacks().frames))


@lru_cache(maxsize=4096)  # the workers of a job print the same frames
def library_of(file: str) -> str | None:
    """Return the package that a file belongs to, or None if it is the reader's own."""
    path = file.replace("\\", "/")
    for library in stacks().libraries:
        if found := re.match(library.regex, path):
            return library.name or found[found.lastindex or 0]
    return None


def read_frames(lines: Sequence[Line]) -> list[Frame]:
    """Return the frames in some lines, the outermost first."""
    frames: list[Frame] = []
    form = None
    since = 0
    for index, form, frame in _frame_lines(lines):
        if form.code == "earlier":
            frame = _with_earlier_source(frame, lines[since:index])
        elif form.code:
            frame = _with_later_source(frame, form, lines, index)
        since = index
        if frame.line:
            frames.append(_shared(*vars(frame).values()))
    if form and form.deepest_first:
        frames.reverse()
    return frames[-MAX_FRAMES:]


def own_location(frames: Sequence[Frame]) -> Location | None:
    """Return the deepest frame in the reader's own code."""
    own = next((frame for frame in reversed(frames) if frame.library is None), None)
    return own and Location(file=own.file, line=own.line, function=own.function, code=own.code)


def named_location(lines: Sequence[Line]) -> Location | None:
    """Return the first line of the reader's code that a message names."""
    for line in lines:
        for found in _NAMED_LINE.finditer(line.text):
            # A bare `checkpointer.py:258` in mid-line could be anyone's.
            is_path = "/" in found["file"] or found.start() == 0
            if is_path and library_of(found["file"]) is None:
                number = int(found["line"])
                return Location(file=found["file"], line=number, function=found["function"])
    return None


def native_frame(lines: Sequence[Line]) -> str | None:
    """Return the deepest native function that has a name."""
    found = (part("native").match(line.text.lstrip()) for line in lines)
    return next((each["name"] for each in found if each), None)


def _frame_lines(lines: Sequence[Line]) -> Iterator[tuple[int, FrameForm, Frame]]:
    taken = -1
    for index in range(len(lines)):
        if index > taken:
            whole = (each for each in _rejoined(lines, index) if any_frame().match(each[1]))
            if found := next(whole, None):
                taken, text = found
                yield taken, *_frame(text)


def _rejoined(lines: Sequence[Line], start: int) -> Iterator[tuple[int, str]]:
    """Yield a line's text, and then that text with each row that may continue it."""
    text = lines[start].text.strip()
    yield start, text
    if text.startswith("File") and start + 1 < len(lines):  # a mail program wraps at a space
        yield start + 1, f"{text} {lines[start + 1].text.strip()}"
    elif lines[start].margin == "│" and text.startswith("/"):
        # Rich cuts a path at the edge of its box: `/opt/lib/site`, `-packages/jax/`, `a.py:9 in f`.
        for index in range(start + 1, min(start + MAX_PATH_ROWS, len(lines))):
            if " " in text:
                return
            row = lines[index].text.strip()
            text += f" {row}" if row.partition(" ")[0] == "in" else row
            yield index, text


@lru_cache(maxsize=4096)
def _frame(text: str) -> tuple[FrameForm, Frame]:
    matches = ((form, re.match(form.regex, text)) for form in stacks().frames)
    form, groups = next((form, found.groupdict()) for form, found in matches if found)
    # Pallas makes frames of MLIR's locations, and leaves some of that text: `get"(callsite("add`.
    function = (groups.get("function") or "").rpartition('"')[2] or None
    library = groups.get("library") or library_of(groups["file"])
    # `python -c` runs the reader's code as `<string>`, and dataclasses make their methods there.
    if groups["file"] == "<string>" and (function or "").startswith("__"):
        library = "python"
    line = int(groups.get("line") or 0)
    return form, Frame(file=groups["file"], line=line, function=function, library=library)


@lru_cache(maxsize=4096)
def _shared(
    file: str, line: int, function: str | None, code: str | None, library: str | None
) -> Frame:
    """Return one object for equal frames, since a thousand workers print the same ones."""
    code = code[:MAX_CODE_CHARACTERS] if code else None
    return Frame(file=file, line=line, function=function, code=code, library=library)


def _with_later_source(frame: Frame, form: FrameForm, lines: Sequence[Line], at: int) -> Frame:
    for index in range(at + 1, len(lines)):
        text = lines[index].text.strip()
        if any_frame().match(text):
            break
        if form.code == "next":
            is_other = part("other").match(text) or line_sign("exception", "traceback").match(text)
            return frame if is_other else replace(frame, code=text)
        if arrow := part("arrow").match(text):
            return replace(frame, line=frame.line or int(arrow["line"]), code=arrow["code"])
    return frame


def _with_earlier_source(frame: Frame, lines: Sequence[Line]) -> Frame:
    """pytest prints a function, marks its line with `>`, and only then names the file."""
    defined = next(filter(None, (_DEFINITION.match(line.text) for line in lines)), None)
    code = next((line.text.strip() for line in lines if line.margin == ">"), None)
    return replace(frame, function=defined and defined[1], code=code)
