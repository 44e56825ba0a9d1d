"""`content/subjects.toml`: the page to guess for a message that no wording fits."""

import re
from functools import cache
from typing import Any

from xla_errors.catalogue.rules import Record
from xla_errors.catalogue.traits import Traits
from xla_errors.patterns import compile_regex
from xla_errors.tables import shipped_table

_WORD_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[A-Za-z0-9])(?=[A-Z][a-z])")
_TERM = re.compile(r"<(\w+)>")


class Subject(Traits, frozen=True):
    """A table of the file, which explains the keys."""

    page: str | None = None
    words: tuple[str, ...] = ()
    unless: str | None = None
    raised_at: str | None = None
    importing: bool = False
    proven: bool = False
    despite_rule: bool = False


class Subjects(Record, frozen=True):
    terms: dict[str, str]
    subjects: tuple[Subject, ...]


def subjects() -> Subjects:
    return shipped_table("subjects.toml", Subjects)


def as_words(text: str) -> bytes:
    """`DynamicJaxprTracer(in_axes=0)` becomes `Dynamic Jaxpr Tracer in axes 0`."""
    return _WORD_BREAK.sub(" ", text).encode()


@cache
def phrases(source: str) -> Any:
    """Return an RE2 regex that finds any of these phrases in `as_words`, as whole words."""
    spelt_out = _TERM.sub(lambda term: f"(?:{subjects().terms[term[1]]})", source)
    on_one_line = spelt_out.replace("\n", "")
    return compile_regex(rf"\b(?:{on_one_line})\b")
