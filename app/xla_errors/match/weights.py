"""What a record weighs by itself, and what it weighs with a page."""

from xla_errors.catalogue.rules import Ending, Strength
from xla_errors.catalogue.signs import line_sign
from xla_errors.match.events import Weight
from xla_errors.match.matcher import Fit
from xla_errors.parse.records import Record

_OF_STRENGTH: dict[Strength, Weight] = {
    "specific": Weight.SPECIFIC,
    "generic": Weight.GENERIC,
    "wrapper": Weight.WRAPPER,
    "hint": Weight.HINT,
    "symptom": Weight.SYMPTOM,
}
_OF_FALLBACK = {Weight.SPECIFIC: Weight.BROAD, Weight.GENERIC: Weight.BROAD_AND_GENERIC}
_OF_ENDING: dict[Ending, Weight] = {
    "oom-kill": Weight.SPECIFIC,
    "preempted": Weight.SPECIFIC,
    "evicted": Weight.SPECIFIC,
    "node-failure": Weight.SPECIFIC,
    "nan": Weight.NAN,
    "time-limit": Weight.TIME_LIMIT,
    "crash": Weight.CRASH,
    "hang": Weight.HANG,
    "killed": Weight.KILLED,
    "kernel-died": Weight.CRASH,
    "cancelled": Weight.KILLED,
    "terminated": Weight.KILLED,
    "failed": Weight.EXIT,
}


def own_weight(record: Record, headline: str) -> Weight | None:
    """Return None for a record that is no failure unless a page says so."""
    if record.exit:
        return _OF_ENDING[record.exit.ending] if record.exit.ending else None
    if record.kind == "exception":
        if record.is_open or record.passes_on or line_sign("passed_on").match(headline):
            return Weight.EXIT
        return Weight.KNOCK_ON if line_sign("knock_on").match(headline) else Weight.UNKNOWN
    if record.kind == "complaint":
        return Weight.COMPLAINT
    return None if record.kind == "text" else Weight.UNKNOWN


def page_weight(fit: Fit, own: Weight | None) -> Weight:
    rule = fit.topic.rule
    if rule.is_notice:
        return Weight.NOTICE
    if own and fit.record.exit and all(wording.ending for wording in fit.wordings):
        return own  # the page names the ending, and knows no more than it does
    weight = min(_OF_STRENGTH[wording.strength or rule.strength] for wording in fit.wordings)
    if fit.record.is_ignored:
        return max(weight, Weight.HINT)
    if weight == Weight.HINT and own == Weight.UNKNOWN:  # this time the job did not survive it
        return Weight.WRAPPER
    return _OF_FALLBACK.get(weight, weight) if rule.fallback else weight
