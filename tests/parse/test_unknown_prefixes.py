"""A prefix that no sign lists must not change the answer."""

import pytest

from tests.logs import HBM, MISSING_FILE, prefixed, steps, traceback
from tests.thresholds import UNLIMITED, guards
from xla_errors import diagnose
from xla_errors.parse.unknown_prefixes import learn

PREFIXES = [
    "[train] ",
    "trainer | ",
    "remote: ",
    "fit/0 [0]:",
    "2026-03-14 09:20:00,001 ERROR root: ",
    "2026-03-14 09:20:00,001 4410 ERROR fit.run ",
    "[2026-03-14 09:20:00,001: WARNING/ForkPoolWorker-2] ",
    "2026-03-14 09:20:00.001 [12/train/48 (pid 4410)] ",
]
PRINTED = "step 1 loss 2.0\nstep 2 loss 1.9\n"
LOGS = {
    "an unknown exception": PRINTED + traceback(MISSING_FILE),
    "a known exception": PRINTED + traceback(HBM),
    "a traceback without its heading": traceback(MISSING_FILE).split("\n", 1)[1],
    "a crash": PRINTED + "Segmentation fault (core dumped)\n",
    "a fatal line": PRINTED + "LLVM ERROR: cannot go on\n",
    "a long log": "reading a shard\n" * 40_000 + traceback(MISSING_FILE) + "closing\n" * 40_000,
}


def gist(log):
    answer = diagnose(log).answer
    return getattr(answer, "id", None), answer.exception, answer.frames, answer.line


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("name", LOGS)
def test_the_answer_is_the_same_behind_a_prefix(name, prefix):
    assert gist(prefixed(prefix)(LOGS[name])) == gist(LOGS[name])


def test_the_numbers_in_a_prefix_may_change():
    lines = traceback(MISSING_FILE).splitlines(keepends=True)
    log = "".join(f"[fit +{n * 4}s] {line}" for n, line in enumerate(lines))
    assert gist(log) == gist(traceback(MISSING_FILE))


def test_only_the_traceback_may_have_it():
    log = PRINTED.encode() + prefixed("[stderr] ")(traceback(MISSING_FILE))
    assert gist(log) == gist(LOGS["an unknown exception"])


def test_a_logger_s_clock_is_read_behind_it():
    log = traceback(MISSING_FILE) + steps(5)
    assert diagnose(prefixed("[train] ")(log)).verdict == diagnose(log).verdict == "no_failure"


def test_a_collector_s_time_does_not_make_flushed_output_look_like_survival():
    log = prefixed("2026-03-14 09:20:00,001 app[fit.1]: ")(traceback(MISSING_FILE) + PRINTED)
    assert diagnose(log).answer.exception == "FileNotFoundError"


@pytest.mark.parametrize(
    "lines",
    [
        ["Cannot load: KeyError: 'w'", "closing"],
        ["checking", "file 7: UnicodeDecodeError: bad byte", "file 8: ok"],
        ["step 7: loss 2.0", "step 8: RuntimeError: no batch"],
        ["Skipping a file: KeyError: 'w'", "Skipping a file: it is empty"],
        ["# KeyError: 'w'", "# is what old releases raised"],
        ["srun: error: gpu7: task 2: Killed", "srun: error: gpu7: task 3: Exited with exit code 1"],
        ["RuntimeError: Traceback (most recent call last):", "RuntimeError: no batch"],
    ],
)
def test_words_that_mean_something_are_no_prefix(lines):
    assert learn(lines) is None


@guards("parse.unknown_prefixes.MAX_PREFIXES", off=UNLIMITED)
def test_only_a_few_prefixes_are_learnt():
    names = [f"[{'w' * length}] " for length in range(1, 50)]
    learnt = learn([name + text for name in names for text in ("reading", "Killed")])
    assert learnt.match(names[0])
    assert not learnt.match(names[-1])
