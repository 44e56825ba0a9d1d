"""A message as people paste it: out of a chat, a test runner or an editor, and often cut."""

import pytest

from xla_errors import diagnose

MESSAGE = "ModuleNotFoundError: No module named 'jax.experimental.maps'"
TRACEBACK = f"""Traceback (most recent call last):
  File "/srv/fit.py", line 9, in <module>
    import layers
  File "/srv/layers.py", line 2, in <module>
    from jax.experimental.maps import Mesh
{MESSAGE}
"""


@pytest.mark.parametrize(
    "pasted",
    [
        " ".join(TRACEBACK.split()),
        TRACEBACK.replace("\n", " "),
        "".join(f"stderr: {line}" for line in TRACEBACK.splitlines(keepends=True)),
    ],
    ids=["flattened", "flattened with its indents", "relayed"],
)
def test_a_traceback_is_read_as_it_was_printed(pasted):
    answer, printed = diagnose(pasted).answer, diagnose(TRACEBACK).answer
    assert (answer.id, answer.frames, answer.fix) == (printed.id, printed.frames, printed.fix)


@pytest.mark.parametrize("mark", ["`", "```"])
def test_backticks_around_a_line_are_not_part_of_it(mark):
    assert diagnose(f"{mark}Segmentation fault (core dumped){mark}").answer.id == "native-crash"


@pytest.mark.parametrize("signal", ["IOT instruction (core dumped)", "floating point exception"])
def test_zsh_reports_a_crash(signal):
    assert diagnose(f"[1]    4187 {signal}  python fit.py\n").answer.id == "native-crash"


@pytest.mark.parametrize(
    "pasted",
    [
        "FailedPrecondition: the table has three columns",
        "I0702 10:21:08.001340 14 launch.py:180] KeyError: 'label'",
        '{\n\t"name": "RuntimeError",\n\t"message": "the table has three columns\n",\n',
        "failed to add the pipeline\ninline{max-iterations=4},canonicalize\n",
        "loading " * 40 + "KeyError: 'label'",
        # The page on versions fits these words, and then withdraws.
        "module 'tables' has no attribute 'columns'",
    ],
)
def test_a_failure_is_seen_in_a_short_paste(pasted):
    assert diagnose(pasted).verdict == "unrecognized"


@pytest.mark.parametrize(
    "pasted",
    [
        "UserWarning: the table has three columns",
        "ModelConfig: four layers",
        "I0702 10:21:08.001340 14 a.py:1] invalid rows: 0",
    ],
)
def test_a_calm_line_is_no_failure(pasted):
    assert diagnose(pasted).verdict == "no_failure"


def test_a_class_that_was_defined_in_a_function_ends_its_traceback():
    log = TRACEBACK.replace(MESSAGE, "tables._start.<locals>.ColumnError: there are three")
    answer = diagnose(log).answer
    assert (answer.exception, answer.line) == ("ColumnError", 6)


@pytest.mark.parametrize(
    "line",
    ['{"event": "stopped", "level": "error", "run": 3}', "level=fatal event=stopped run=3"],
)
def test_a_structured_logger_s_error_counts_among_the_last_lines(line):
    assert diagnose(f"step 1 loss 2.0\nstep 2 loss 1.9\n{line}\n").verdict == "unrecognized"


@pytest.mark.parametrize("stamp", ["", "[ 8123.112233] ", "Mar 14 09:20:00 vm kernel: "])
@pytest.mark.parametrize(
    ("line", "page"),
    [
        ("python3[71]: segfault at 0 ip 7f3a sp 7ffd error 4 in libc.so.6[7f00+9000]", "native-crash"),
        ("fit[71]: segfault at 0 ip 7f3a sp 7ffd error 4 in libtpu.so[7f00+9000]", "native-crash"),
        ("traps: fit[71] trap invalid opcode ip:7f3a sp:7ffd error:0 in xla_extension.so[7f00+9000]", "cpu-instruction-unsupported"),
        ("nginx[71]: segfault at 0 ip 7f3a sp 7ffd error 4 in libc.so.6[7f00+9000]", None),
    ],
)  # fmt: skip
def test_the_kernel_reports_a_crash_of_the_job(stamp, line, page):
    log = f"{stamp}eth0: link is up\n" * 4 + stamp + line
    assert getattr(diagnose(log).answer, "id", None) == page
