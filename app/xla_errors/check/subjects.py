"""`content/subjects.toml`: each subject must name a real page, and its expressions must compile."""

from collections.abc import Iterator

import re2

from xla_errors.catalogue import Catalogue
from xla_errors.catalogue.subjects import Subject, phrases, subjects
from xla_errors.check.fault import Fault, at
from xla_errors.patterns import compile_regex
from xla_errors.resources import CONTENT
from xla_errors.tables import quote


def subject_faults(catalogue: Catalogue) -> Iterator[Fault]:
    if catalogue.root != CONTENT:  # the table speaks of the shipped pages
        return
    for number, subject in enumerate(subjects().subjects, 1):
        problems = (f"subject {number} {each}" for each in subject_problems(subject, catalogue))
        yield from at(CONTENT / "subjects.toml", problems)


def subject_problems(subject: Subject, catalogue: Catalogue) -> Iterator[str]:
    if subject.page and not catalogue.shipped(subject.page):
        yield f"names the page `{subject.page}`, which does not exist"
    if not (subject.words or subject.raised_at or subject.status or subject.importing):
        yield "needs `words`, `raised_at`, `status` or `importing`"
    expressions = [(phrases, each) for each in (*subject.words, subject.unless)]
    for compiler, source in [*expressions, (compile_regex, subject.raised_at)]:
        try:
            compiler(source or "")
        except KeyError as term:
            yield f"uses the term {term}, which is not in `[terms]`"
        except re2.error:
            yield f"has an expression that RE2 refuses: {quote(source or '')}"
