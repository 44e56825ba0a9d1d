"""Settle what became of each process in one log, and of each of its events."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from xla_errors.match.events import Event, Weight
from xla_errors.match.timeline import Mark
from xla_errors.rank.history import Entry
from xla_errors.rank.settled import Process, Settled, State
from xla_errors.rank.sharing import name_the_node, share_details
from xla_errors.rank.stretch import Stretch
from xla_errors.rank.survival import is_death, last_attempt, restarts, survival, with_context

_STATED_REASONS = ("time-limit", "preempted", "evicted", "node-failure", "oom-kill", "cancelled")


def settle(
    source: str, histories: Mapping[str | None, Sequence[Entry]], given: Event | None = None
) -> list[Process]:
    """`given` is the job's exit status, where the caller knows it and it is not 0."""
    homes = _rehomed(histories)
    launcher = _of_the_whole_job(homes)
    processes = [
        _process(source, host, entries, launcher if host else ()) for host, entries in homes.items()
    ]
    if None in homes:  # the launcher's own reports end with the attempt that they speak of
        begin = max(restarts(entries, launcher) for host, entries in homes.items())
        _mark_earlier(processes[list(homes).index(None)], begin if launcher else 0)
    # systemd's next attempt has another pid, so the process that failed is never heard of again.
    begin = last_attempt(launcher, chain.from_iterable(homes.values()))
    for process in processes:
        _mark_earlier(process, begin)
    everything = sorted(
        (each for process in processes for each in process.events), key=lambda s: s.event.position
    )
    _revive(everything, given)
    _keep_time(everything, processes)
    for state in ("earlier", "standing"):
        _follow_a_stated_reason([each for each in everything if each.state == state])
        for process in processes:
            scope = process.events if process.host else everything
            _demote(process, [each for each in scope if each.state == state])
    for process in processes:
        share_details(process.events)
        name_the_node(process)
        times = (s.event.time for s in process.standing if s.event.is_final and is_own(s.weight))
        onset = min(filter(None, times), default=None)
        for each in process.events:
            each.onset = onset
    return processes


def is_own(weight: Weight) -> bool:
    """Whether an event of this weight is a process's own death, and not another's doing."""
    return weight <= Weight.WRAPPER or weight == Weight.CRASH


def names_task(name: str, task: str) -> bool:
    """Whether `worker-3`, `rank3` or `1,3` is what a launcher calls task 3."""
    return name == task or re.findall(r"\d+", name)[-1:] == [task]


def _rehomed(histories: Mapping[str | None, Sequence[Entry]]) -> dict[str | None, list[Entry]]:
    """Give `srun: error: gpu7: task 3: Killed` to task 3."""
    hosts = {re.sub(r".*\D(?=\d+$)", "", host): host for host in histories if host}
    hosts |= {host: host for host in histories if host}
    homes: dict[str | None, list[Entry]] = defaultdict(list)
    for host, entries in histories.items():
        for entry in entries:
            home = hosts.get(_subject(entry) or "", host)
            if isinstance(entry, Event):
                entry = replace(entry, incident=dataclasses.replace(entry.incident, host=home))
            homes[home].append(entry)
    return {host: sorted(own, key=lambda each: each.position) for host, own in homes.items()}


def _subject(entry: Entry) -> str | None:
    if isinstance(entry, Mark):
        return entry.process
    return entry.exit.process if isinstance(entry, Event) and entry.exit else None


def _of_the_whole_job(homes: Mapping[str | None, Sequence[Entry]]) -> list[Entry]:
    """Return what the lines without a prefix say of every process in a merged log."""
    if len(homes) == 1:
        return []
    return [
        entry
        for entry in homes.get(None, ())
        if (isinstance(entry, Mark) and entry.kind in ("attempt", "success") and not entry.process)
        or (isinstance(entry, Event) and entry.exit and is_death(entry))
    ]


def _process(
    source: str, host: str | None, entries: Sequence[Entry], launcher: Sequence[Entry]
) -> Process:
    process = Process(source, host)
    own = {id(entry) for entry in entries}
    merged = sorted([*entries, *launcher], key=lambda each: each.position)
    for event, before, after in with_context(merged):
        if id(event) in own:
            answer = survival(event, before, after)
            state: State = "survived" if answer in ("likely", "yes") else "standing"
            process.events.append(Settled(event, state, event.weight, answer, before.last_work))
    for entry in merged:
        if isinstance(entry, Stretch) and entry.last_work:
            process.last_work = entry.last_work
            if entry.moves and process.finish and process.finish.kind != "success":
                process.finish = None  # `Evaluation finished`, and then more training
        elif isinstance(entry, Mark):
            process.finish = None if entry.kind in ("attempt", "start") else entry
    # A bare `Done.` with no work before it may end a mere step: `Loading the model...`, `Done.`.
    if process.finish and process.finish.kind == "done" and not process.last_work:
        process.finish = None
    for each in process.standing:
        if each.weight == Weight.COMPLAINT and process.finish and not each.event.incident.status:
            each.state = "survived"  # libraries complain as a finished program shuts down
    _mark_earlier(process, restarts(entries, launcher))
    return process


def _mark_earlier(process: Process, begin: int) -> None:
    for each in process.standing:
        if each.event.position < begin:
            each.state = "earlier"


def _revive(events: list[Settled], given: Event | None) -> None:
    """A plain failing status with nothing to explain it shows that a traceback was fatal after all.

    The work that followed it was then another worker's.
    """
    standing = [each for each in events if each.state == "standing"]
    reports = [*(each.event for each in standing), *filter(None, [given])]
    has_failed = any(each.exit and each.exit.ending == "failed" for each in reports)
    if has_failed and all(each.weight > Weight.SYMPTOM for each in standing):
        likely = [s for s in events if s.survival == "likely" and s.event.kind == "exception"]
        for each in likely[-1:]:
            each.state, each.survival = "standing", "doubtful"


def _keep_time(events: list[Settled], processes: Iterable[Process]) -> None:
    time = 0.0
    for each in events:  # a driver that prints no times did not fail before the lines above it
        each.time = time = each.event.time or each.event.last_clock or time
    for process in processes:  # loggers disagree about time zones, but one's lines are in order
        latest = 0.0
        for each in process.events:
            each.time = latest = max(latest, each.time)


def _follow_a_stated_reason(events: list[Settled]) -> None:
    """Whatever fails once the scheduler has ended the job fails because of that."""
    is_over = False
    for each in events:
        ending = each.event.exit and each.event.exit.ending
        if is_over and ending not in _STATED_REASONS:
            each.weight = max(each.weight, Weight.SYMPTOM if each.event.page else Weight.EXIT)
            each.weight = Weight.EXIT if ending else each.weight
        is_over = is_over or ending in _STATED_REASONS


def _demote(process: Process, scope: list[Settled]) -> None:
    """Lower each of a process's events that only follows from another in its scope."""
    members = {id(each) for each in scope}
    own = [each for each in process.events if id(each) in members]
    for each in own:
        event = each.event
        if event.exit:
            earlier = (other for other in scope if other.event.position < event.position)
            if is_aftermath(each, earlier):
                each.state = "aftermath"
        elif event.page is None and event.code is None:
            _demote_unknown(each, own)
        elif each.weight == Weight.WRAPPER and any(_is_wrapped(other, each) for other in own):
            each.weight = Weight.SYMPTOM


def is_aftermath(ending: Settled, earlier: Iterable[Settled]) -> bool:
    """Whether an exit or a signal is only how a process died of what it had already printed."""
    if ending.weight < Weight.CRASH:
        return False
    facts = ending.event.incident.facts
    # A program aborts on purpose, after it has said why. Even a hint may be that reason.
    is_deliberate = facts.get("signal") == "SIGABRT" or facts.get("ending") == "kernel-died"
    weakest = Weight.HINT if is_deliberate or ending.weight == Weight.EXIT else Weight.SYMPTOM
    worked = ending.last_work.position if ending.last_work else 0

    def explains(other: Settled) -> bool:
        is_crash = ending.weight == Weight.CRASH and not is_deliberate
        if is_crash and is_death(other.event) and worked > other.event.position:
            return False  # work after a death is another process's, in logs that were joined
        is_own_dump = other.weight == Weight.HANG and ending.weight == Weight.CRASH
        return other.weight <= weakest and other.weight != Weight.NAN and not is_own_dump

    return any(map(explains, earlier))


def _demote_unknown(unknown: Settled, own: list[Settled]) -> None:
    """A dying process's threads and exit handlers raise exceptions of their own."""
    event = unknown.event
    is_test = event.is_fatal and event.kind == "exception"
    if (event.reach == "main" and unknown.weight == Weight.UNKNOWN) or is_test:
        return
    for other in own:
        if other is unknown or not other.event.is_final or other.weight > Weight.WRAPPER:
            continue
        if other.event.position < event.position or other.weight < Weight.UNKNOWN:
            unknown.state = "aftermath"
        elif other.event.reach == "main":
            unknown.weight = max(unknown.weight, Weight.WRAPPER)


def _is_wrapped(symptom: Settled, wrapper: Settled) -> bool:
    """A failed CHECK that follows or quotes a lost connection is that loss's fallout."""
    is_before = symptom.event.chain <= wrapper.event.position
    return symptom.event.weight == Weight.SYMPTOM and symptom.event.is_final and is_before
