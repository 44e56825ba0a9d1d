"""What one process printed in a window: its lines, and the records that they make."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any

from xla_errors.catalogue.signs import line_kinds, line_sign, text_sign
from xla_errors.diagnosis import Facts
from xla_errors.parse.details import Details
from xla_errors.parse.exits import find_exits, in_english
from xla_errors.parse.joined import Joined
from xla_errors.parse.lines import Line, clean
from xla_errors.parse.records import Exit, Milestone, Record, Work
from xla_errors.parse.splitter import Splitter, sign_of
from xla_errors.parse.work import series, step_in, work_at
from xla_errors.read.entries import Decoder
from xla_errors.scan.windows import CONTEXT_ROWS, Window

# An error with more lines than this after it was not a process's last word.
LAST_WORDS_LINES = 10
# So few lines, with no work in them, are a message that someone has cut out of a log.
EXCERPT_LINES = 3
# A message may list things, in lines that are all alike, but not so many of them.
MAX_LISTED_LINES = 200
# With mixed precision, one step's loss may overflow and the next be sound.
NAN_STEPS = 2
# A warning may end in one frame, as Elixir's do: `lib/fit.ex:12: Fit.step/2`.
MIN_STACK_FRAMES = 2


class Output:
    def __init__(self, lines: list[Line], *, is_last: bool = True, is_tiny: bool = False) -> None:
        self.lines = lines
        self.host = lines[0].host
        self._details: dict[Record, Details] = {}
        works = [work_at(index, line) for index, line in enumerate(lines)]
        splitter = Splitter(self._exits(), lambda index: works[index] is not None)
        for index, line in enumerate(lines):
            splitter.add(index, line)
        self.records = [record for record in splitter.records if record.end > record.start]
        self._starts = [record.start for record in self.records]
        self.bodies = Joined(
            ["" if n in splitter.quoted else line.text.lstrip() for n, line in enumerate(lines)]
        )
        """What patterns are matched against: no headers, no indentation, no quoted source."""
        self.works = [
            work
            for work in works
            if work and work.index not in splitter.quoted and self._is_text(work.index)
        ]
        others = (n for n, work in enumerate(works) if not work and n not in splitter.quoted)
        self.works = sorted([*self.works, *self._series(others)], key=lambda work: work.index)
        self.is_excerpt = is_tiny and not self.works
        self.at_work = {work.index for work in self.works}
        self.milestones = list(self._milestones(splitter.quoted))
        if self.records[-1].is_open and not is_last:  # the window ended, not the traceback
            self.records[-1].kind = "text"
        elif self._ends_in_a_stack(splitter.quoted):
            self.records[-1].kind = "exception"
        self.signals = [*self._nan_runs(), *(self._complaints(splitter.quoted) if is_last else ())]
        """Records that lie within others: a loss that is NaN, an error among the last lines."""

    @cached_property
    def whole(self) -> Joined:
        """What conditions are tried on."""
        return Joined([line.shown for line in self.lines])

    def record_at(self, index: int) -> Record:
        return self.records[bisect_right(self._starts, index) - 1]

    def details(self, record: Record) -> Details:
        if record not in self._details:
            self._details[record] = Details(self.lines, record)
        return self._details[record]

    def nearby(self, index: int) -> tuple[int, int]:
        return self.whole.span(index - CONTEXT_ROWS, index + CONTEXT_ROWS)

    def _is_text(self, index: int) -> bool:
        return self.record_at(index).kind == "text"

    def _ends_in_a_stack(self, quoted: set[int]) -> bool:
        """A traceback may have lost both of its ends, and `traceback.print_tb` prints neither."""
        last = self.records[-1]
        if not last.is_open:
            return False
        said = [self.lines[n] for n in range(last.start, last.end) if n not in quoted]
        return (
            len(said) >= MIN_STACK_FRAMES
            and all(sign_of(line) == "frame" for line in said)
            and not (last.start and line_sign("mere_stack").match(self.lines[last.start - 1].text))
        )

    def _series(self, indices: Iterable[int]) -> Iterator[Work]:
        for works in series((index, self.lines[index]) for index in indices):
            for work in works:
                record = self.record_at(work.index)
                if record.kind == "text":
                    is_work = record.level in ("plain", "info") or not self.lines[work.index].header
                else:  # nothing shows where an exception's message ends
                    is_work = record.level == "raised" and len(works) > MAX_LISTED_LINES
                if is_work:
                    yield work

    def _exits(self) -> dict[int, Exit]:
        joined = Joined([in_english(line.text.strip()) for line in self.lines])
        exits: dict[int, Exit | None] = {}
        for span, exit in find_exits(joined.text):
            first, last = joined.index_at(span[0]), joined.index_at(span[-1])
            if first not in exits:
                for index in range(first, last + 1):
                    exits.setdefault(index, exit if index == first else None)
        return {index: exit for index, exit in exits.items() if exit}

    def _milestones(self, quoted: set[int]) -> Iterator[Milestone]:
        signs = line_kinds("attempt", "start", "passed", "done")
        finishes = text_sign("finished").finditer(self.bodies.text.data)
        finished = {self.bodies.index_at(found.start()) for found in finishes}
        for index, line in enumerate(self.lines):
            if index in finished:
                kind: Any = "finished"
            elif (
                index not in self.at_work
                and index not in quoted
                and (found := signs.match(line.text))
            ):
                kind = found.lastgroup
            else:
                continue
            is_no_end = text_sign("not_progress", "preparation").search(line.text.encode())
            if kind in ("attempt", "start") or not is_no_end:
                yield Milestone(index, kind)

    def _nan_runs(self) -> Iterator[Record]:
        losses = (work for work in self.works if work.loss)
        for loss, grouped in groupby(losses, lambda work: work.loss):
            run = [work.index for work in grouped]
            if loss == "nan" and len(run) >= NAN_STEPS:
                step = step_in(self.lines[run[0]])
                facts: Facts = {"ending": "nan"} | ({} if step is None else {"step": step})
                yield Record("exit", run[0], run[0] + 1, run[0], exit=Exit("nan", facts=facts))

    def _complaints(self, quoted: set[int]) -> Iterator[Record]:
        for index in range(len(self.lines))[-LAST_WORDS_LINES:]:
            record, text = self.record_at(index), self.lines[index].text.strip()
            if record.kind != "text" or record.is_open or index in quoted:
                continue
            # One word is only the rest of a header that a terminal has cut.
            is_error = record.level == "error" and index == record.start and " " in text
            if record.level == "warning":  # TensorFlow logs `OP_REQUIRES failed: INTERNAL:` as one
                sounds_bad = text_sign("status").search(text.encode())
            else:
                # A line with no header may only happen to come after a calm record.
                is_calm = record.level == "info" and self.lines[index].header is not None
                signs = ["last_words", "bare_message"] if self.is_excerpt else ["last_words"]
                # AlphaFold's launcher logs all that its container prints, tracebacks too, as info.
                is_relayed = self.is_excerpt and line_sign("exception").match(text)
                sounds_bad = is_relayed if is_calm else line_sign(*signs).match(text)
            if (is_error or sounds_bad) and not line_sign("harmless").match(text):
                level = "plain" if record.level == "info" else record.level
                yield Record("complaint", index, record.end, index, level)


def parse(
    window: Window, admit: Callable[[str | None], str | None], decoder: Decoder | None = None
) -> list[Output]:
    """Return what each process printed in a window. `admit` bounds the number of processes."""
    by_host: dict[str | None, list[Line]] = defaultdict(list)
    for line in clean(window, decoder):
        line.host = admit(line.host)
        by_host[line.host].append(line)
    is_tiny = not window.start and sum(map(len, by_host.values())) <= EXCERPT_LINES
    return [Output(lines, is_last=window.is_last, is_tiny=is_tiny) for lines in by_host.values()]
