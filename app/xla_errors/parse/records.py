"""What parsing makes of one process's lines."""

from typing import Literal

from msgspec import Struct, field

from xla_errors.catalogue.rules import Ending, Level
from xla_errors.diagnosis import Facts

Kind = Literal["text", "exception", "failure", "fatal", "exit", "complaint"]
"""
- `text`: a logger's record, or a run of plain lines. It is no failure unless a page says so.
- `exception`: with its traceback, if it has one.
- `failure`: a line that reports one and is no exception, such as a bare status.
- `fatal`: a line after which the process cannot go on.
- `exit`: a report of how a process or the job ended, with its stack dump.
- `complaint`: an error that counts only because the process printed little after it.
"""
Link = Literal["caused", "during", "member", "follows"]


class Exit(Struct, frozen=True):
    """`ending` is None for status 0. `process` is the one that a launcher's line speaks of."""

    ending: Ending | None
    process: str | None = None
    facts: Facts = field(default_factory=dict)


class Record(Struct, eq=False):
    """Lines `start` to `end` of a process. `headline` is the one that says what happened."""

    kind: Kind
    start: int
    end: int
    headline: int
    level: Level = "plain"
    logged_by: str = ""
    """The source line in the logger's header. The lines of one message share it."""
    exit: Exit | None = None
    chain: list["Record"] = field(default_factory=list)
    """The exceptions that were printed together, in order, this one among them."""
    link: Link | None = None
    """How it is tied to the one before it in the chain."""
    is_open: bool = False
    """A traceback that has not come to its exception."""
    is_ignored: bool = False
    """Python said that it went on: `Exception ignored in ...`."""
    passes_on: bool = False
    """Its message only leads to the traceback of a worker, which is the next record."""
    is_test: bool = False
    """A test that pytest reports as failed."""
    resumes: "Record | None" = None
    """The first part of a traceback that another thread's lines cut in two."""
    amid: "Record | None" = None
    """A traceback that was still being printed. Their frames and exceptions may be mixed up."""

    def __post_init__(self) -> None:
        self.chain = self.chain or [self]

    @property
    def has_traceback(self) -> bool:
        return self.kind == "exception" and (self.is_open or self.headline > self.start)


class Work(Struct, frozen=True):
    """A line that shows a process at work. Lines of one `shape` differ only in their numbers."""

    index: int
    shape: str
    reading: tuple[str, ...]
    is_prompt: bool
    """Whether it appeared when it was written: a logger's lines do, and `print`'s may not."""
    loss: Literal["number", "nan"] | None = None
    is_bar: bool = False
    """A progress bar, which is drawn at once but also drawn again as a process dies."""
    is_guessed: bool = False
    """It names no step or loss, and is only one of a series."""


class Milestone(Struct, frozen=True):
    """A line that marks the start or the end of a run. `signs.toml` has a sign for each kind."""

    index: int
    kind: Literal["attempt", "start", "finished", "passed", "done"]
