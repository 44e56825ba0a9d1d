"""Guess a page for a failure that no wording fits, from what its message is about.

Libraries have thousands of messages and reword them in every release, but the words in them change
little. A guess is made only after ranking, so it never changes which failure is blamed.
"""

from dataclasses import fields, replace
from typing import Literal

from xla_errors.advise.findings import with_page
from xla_errors.advise.missing import libraries
from xla_errors.advise.unknown import next_steps
from xla_errors.catalogue import Catalogue, Topic
from xla_errors.catalogue.signs import line_sign, text_sign
from xla_errors.catalogue.subjects import Subject, as_words, phrases, subjects
from xla_errors.diagnosis import Diagnosis, Finding, Frame, Incident, Unrecognized
from xla_errors.i18n import Language
from xla_errors.patterns import Text, compile_regex

# A message says what it is about at its start. Further on come hints, and dumps of whole programs.
OPENING_CHARACTERS = 500
# In a paste this short, a message with no sign of any library is taken to be from an XLA job.
PASTE_LINES = 15

Origin = Literal["xla", "other", "unknown"]


def with_guess(diagnosis: Diagnosis, catalogue: Catalogue) -> Diagnosis:
    """Return the diagnosis with a page for its unrecognized answer, if a subject fits that."""
    failure = diagnosis.answer
    if not isinstance(failure, Unrecognized) or failure.kind == "exit":
        return diagnosis
    if failure.code and not catalogue.resolve(failure.code):  # a new error, whatever it resembles
        return diagnosis
    subject = subject_of(failure, diagnosis.scanned.lines)
    topic = catalogue.shipped(subject.page) if subject and subject.page else None
    if not (subject and topic) or _rule_has_refused(topic, subject, failure):
        return diagnosis
    shown = {each.name: getattr(failure, each.name) for each in fields(Incident)}
    if failure.code:
        shown["facts"] = failure.facts | {"status_code": failure.code}
    guess = Finding(**shown, id=topic.id, role="cause", matched_by="wording", guessed=True)
    return replace(
        diagnosis,
        verdict="cause_found",
        findings=[guess, *diagnosis.findings],
        unrecognized=diagnosis.unrecognized[1:],
    )


def explain_guess(guess: Finding, topic: Topic, language: Language, root: str) -> Finding:
    """The page may be wrong, so the reader also gets the steps for a failure without one."""
    general = with_page(guess, topic, language, root)
    return replace(general, advice=[*general.advice, *next_steps(guess, language, root)])


def subject_of(failure: Unrecognized, lines: int) -> Subject | None:
    """Return the first subject that fits a failure, in logs of so many lines."""
    message = _opening(failure)
    origin = _origin(failure, message)
    if origin == "other" or (origin == "unknown" and lines > PASTE_LINES):
        return None
    words = phrases("<noise>").sub(b"", as_words(message))
    deepest = _deepest(failure)
    place = f"{deepest.file}:{deepest.function}".replace("\\", "/") if deepest else ""
    candidates = (each for each in subjects().subjects if origin == "xla" or not each.proven)
    return next((each for each in candidates if _fits(each, failure, words, place)), None)


def _opening(failure: Unrecognized) -> str:
    """An excerpt may hold a whole chain of exceptions. The one that matters is marked."""
    message = failure.from_marked_line
    header = line_sign("headers").match(message)
    return message[header.end() if header else 0 :][:OPENING_CHARACTERS]


def _origin(failure: Unrecognized, message: str) -> Origin:
    """The nearest sign decides: the message, the line that raised it, and then those around it."""
    deepest = _deepest(failure)
    code = (deepest and deepest.code) or ""
    if deepest and not deepest.library and phrases("^<raises>").search(as_words(code)):
        return "other"
    if failure.status or failure.raised_in in libraries()["packages"]:
        return "xla"
    library = (deepest and deepest.library) or ""
    for text in (message, library, code, failure.excerpt):
        if origin := _signed(text):
            return origin
    if deepest:
        return "other"
    return _signed("\n".join([*failure.before, *failure.after])) or "unknown"


def _signed(text: str) -> Origin | None:
    data = Text(text).data
    if text_sign("xla").search(data):
        return "xla"
    if text_sign("foreign").search(data):  # PyTorch has a `vmap` too
        return "other"
    return "xla" if phrases("<ours>").search(as_words(text)) else None


def _deepest(failure: Unrecognized) -> Frame | None:
    return next((each for each in reversed(failure.frames) if each.library != "python"), None)


def _fits(subject: Subject, failure: Unrecognized, words: bytes, place: str) -> bool:
    return (
        subject.admits(failure)
        and (not subject.raised_at or bool(compile_regex(subject.raised_at).search(place.encode())))
        and (not subject.importing or _is_in_an_import(failure))
        and all(phrases(each).search(words) for each in subject.words)
        and not (subject.unless and phrases(subject.unless).search(words))
    )


def _is_in_an_import(failure: Unrecognized) -> bool:
    """The reader's last line, or one of the installed lines below it, imports something."""
    for frame in reversed(failure.frames):
        if phrases("^<imports>").search(as_words((frame.code or "").strip())):
            return True
        if not frame.library:
            break
    return False


def _rule_has_refused(topic: Topic, subject: Subject, failure: Unrecognized) -> bool:
    """A rule that knows these very words, and did not claim them, had its reasons."""
    deepest = _deepest(failure)
    if subject.despite_rule and (deepest is None or _is_a_librarys_own_call(deepest)):
        return False
    excerpt, only_the_class = Text(failure.excerpt), Text(f"{failure.exception or ''}:")
    refusing = [pattern for _, pattern in topic.wordings if pattern.search(excerpt)]
    if subject.words or subject.raised_at:  # it knows more than a bare `NotImplementedError` does
        refusing = [pattern for pattern in refusing if not pattern.search(only_the_class)]
    return bool(refusing)


def _is_a_librarys_own_call(frame: Frame) -> bool:
    """In `y = fun(self, *args, **kwargs)`, Flax passes on the reader's own misspelt keyword."""
    words = as_words(f"{frame.function or ''} {frame.code or ''}")
    return bool(frame.library) and not phrases("<hands_on>").search(words)
