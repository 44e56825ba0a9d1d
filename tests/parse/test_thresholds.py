"""The numbers behind reading lines into records."""

from tests.logs import HBM, MISSING_FILE, steps, traceback
from tests.thresholds import UNLIMITED, guards
from xla_errors import diagnose
from xla_errors.parse.output import parse
from xla_errors.scan.windows import Window


def output_of(log):
    (output,) = parse(Window.whole(log.encode()), lambda host: host)
    return output


@guards("parse.cleaning.MIN_WRAP_WIDTH", off=0)
def test_short_lines_of_one_length_were_not_wrapped():
    assert len(output_of("opening shards\nbuilding model\nall ok\n").lines) == 3


@guards("parse.cleaning.ROW_END_CHARACTERS", off=UNLIMITED)
def test_lines_that_begin_alike_and_fill_a_terminal_were_not_wrapped():
    rows = [f"The reader has opened the shard {name} ".ljust(80, name) for name in "abc"]
    assert len(output_of("\n".join(rows) + "\n").lines) == 3


@guards("parse.output.LAST_WORDS_LINES", off=UNLIMITED)
def test_a_complaint_is_a_failure_only_among_the_last_lines():
    complaint = "ERROR: the mirror did not answer\n"
    assert diagnose(complaint + "closing\n" * 3).verdict == "unrecognized"
    assert diagnose(complaint + "reading a shard\n" * 30).verdict == "no_failure"


@guards("parse.output.NAN_STEPS", off=1)
def test_one_step_s_loss_may_overflow():
    assert diagnose(steps(3) + "step 3 loss nan\n").verdict == "no_failure"
    assert diagnose(steps(3) + "step 3 loss nan\nstep 4 loss nan\n").verdict == "cause_found"


@guards("parse.work.MAX_WORK_CHARACTERS", off=UNLIMITED)
def test_a_dump_that_names_a_step_is_not_work():
    dumps = "".join(f"state at step {n}: {[0.5] * 2000}\n" for n in range(3))
    assert diagnose(traceback(HBM) + dumps).verdict == "cause_found"


@guards("parse.work.SHAPE_CHARACTERS", off=UNLIMITED)
def test_progress_lines_may_end_in_different_words():
    names = ("wiki", "books", "code")
    lines = (
        f"I0314 09:10:0{n}.0 7 a.py:3] training step {n} on {x}\n" for n, x in enumerate(names)
    )
    assert diagnose(traceback(HBM) + "".join(lines)).verdict == "no_failure"


@guards("parse.splitter.MAX_CHAIN", off=UNLIMITED)
def test_an_endless_chain_is_cut_into_pieces():
    link = "\nDuring handling of the above exception, another exception occurred:\n\n"
    output = output_of(link.join([traceback(MISSING_FILE)] * 100))
    assert max(len(record.chain) for record in output.records) <= 30


@guards("parse.frames.MAX_FRAMES", off=UNLIMITED)
def test_of_a_deep_recursion_the_deepest_frames_are_kept():
    calls = "".join(f'  File "/srv/a.py", line {n}, in f\n    f()\n' for n in range(1, 1001))
    frames = diagnose(traceback(calls + "RecursionError: too deep\n")).answer.frames
    assert (len(frames), frames[-1].line) == (100, 1000)


@guards("parse.frames.MAX_CODE_CHARACTERS", off=UNLIMITED)
def test_a_very_long_line_of_source_is_cut():
    call = f'  File "/srv/a.py", line 3, in f\n    f({"1, " * 900})\n'
    assert len(diagnose(traceback(call + MISSING_FILE)).answer.location.code) == 300


@guards("parse.versions.MAX_VERSION_CHARACTERS", off=UNLIMITED)
def test_a_very_long_version_is_cut():
    assert len(diagnose("jax==0.7.2" + "0" * 900).environment["jax"]) == 40


@guards("parse.output.EXCERPT_LINES", off=UNLIMITED)
def test_an_errors_usual_words_prove_nothing_in_a_longer_text():
    log = "[rank0]: Reading the data\n" * 4 + "[rank1]: Rows with invalid labels are left out\n"
    assert diagnose(log).verdict == "no_failure"


def proteins(count):
    return "".join(f"folded protein {n}, score 8{n % 10}.1\n" for n in range(count))


@guards("parse.work.SERIES_LINES", off=1)
def test_a_line_with_a_measurement_is_work_only_as_one_of_a_series():
    assert (len(output_of(proteins(2)).works), len(output_of(proteins(3)).works)) == (0, 3)


@guards("parse.output.MAX_LISTED_LINES", off=0)
def test_a_series_under_an_exception_is_its_message_unless_it_is_very_long():
    assert not output_of(traceback(MISSING_FILE) + proteins(20)).works
    assert output_of(traceback(MISSING_FILE) + proteins(500)).works


@guards("parse.output.MIN_STACK_FRAMES", off=1)
def test_one_frame_at_the_end_of_a_log_is_no_traceback():
    log = steps(3) + "warning: Fit.pad/1 is deprecated\n  lib/fit.ex:12: Fit.step/2\n"
    assert diagnose(log).verdict == "no_failure"
