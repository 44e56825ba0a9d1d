"""Roles and verdicts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.logs import (
    ALIGNMENT,
    HBM,
    MISSING_FILE,
    NOTICE,
    TIMEOUT,
    diagnose_files,
    prefixed,
    roles,
    steps,
    traceback,
)
from xla_errors import diagnose

CHECK = "F0314 09:20:00.000001 7 shape_util.cc:12] Check failed: rank >= 0 (-1 vs. 0)\n"
NO_DRIVER = (
    "E0314 09:00:00.000001 7 cuda_platform.cc:51] failed call to cuInit: CUDA_ERROR_UNKNOWN\n"
)
JOB = {
    "worker-0": NOTICE + steps(5) + TIMEOUT,
    "worker-1": traceback(HBM) + steps(5) + TIMEOUT,
    "worker-10": steps(5) + traceback(ALIGNMENT) + TIMEOUT,
    "worker-2": steps(5) + traceback(ALIGNMENT) + TIMEOUT,
    "worker-3": steps(5) + traceback(MISSING_FILE),
}


def test_the_cause_comes_first_however_rare_it_is():
    diagnosis = diagnose_files(JOB)
    assert diagnosis.verdict == "cause_found"
    assert roles(diagnosis) == [
        ("E2003", "cause"),
        ("distributed-timeout", "symptom"),
        ("E1000", "recovered"),
        ("notice-factory-registered", "notice"),
    ]
    cause = diagnosis.findings[0]
    assert (cause.source, cause.line, cause.seen_on) == ("worker-2", 9, ["worker-2", "worker-10"])


@settings(max_examples=20)
@given(st.permutations(sorted(JOB)))
def test_the_order_of_files_does_not_matter(names):
    assert diagnose_files({name: JOB[name] for name in names}) == diagnose_files(JOB)


@settings(max_examples=20)
@given(st.randoms(use_true_random=False))
def test_a_merged_log_may_interleave_its_workers_in_any_way(chance):
    workers = [prefixed(f"[rank{n}]: ")(log).splitlines(True) for n, log in enumerate(JOB.values())]
    turns = [lines for lines in workers for _ in lines]
    chance.shuffle(turns)
    assert roles(diagnose(b"".join(lines.pop(0) for lines in turns))) == roles(diagnose_files(JOB))


def test_the_process_where_it_began_is_the_earliest_by_the_clock():
    def failing_at(minute):
        return f"E0314 09:{minute}:00.000001 7 run.cc:1] {HBM}"

    assert diagnose_files({"a": failing_at(31), "b": failing_at(30)}).findings[0].source == "b"


def test_an_unexplained_traceback_is_why_the_others_timed_out():
    diagnosis = diagnose_files({"a": TIMEOUT, "b": traceback(MISSING_FILE) + TIMEOUT})
    assert diagnosis.verdict == "unrecognized"
    (failure,) = diagnosis.unrecognized
    assert (failure.source, failure.line) == ("b", 4)
    assert failure.excerpt == MISSING_FILE.strip()


def test_symptoms_alone_name_who_went_silent():
    diagnosis = diagnose_files({"a": TIMEOUT + "Aborted (core dumped)\n", "b": steps(3)})
    assert (diagnosis.verdict, diagnosis.findings[0].suspects) == ("symptoms_only", ["2"])
    assert "the number 2 stopped" in diagnosis.message


CHAIN = "\nDuring handling of the above exception, another exception occurred:\n\n"
COMPLAINT = "ERROR: the socket is closed\n"
SAVING = "I0314 09:40:00.000001 7 save.py:3] Saving an emergency checkpoint at step 5\n"


@pytest.mark.parametrize(
    ("log", "verdict", "expected"),
    [
        (steps(3), "no_failure", []),
        (NOTICE, "no_failure", [("notice-factory-registered", "notice")]),
        (NOTICE + traceback(MISSING_FILE), "unrecognized", [("notice-factory-registered", "notice")]),
        (traceback(MISSING_FILE) + steps(3), "no_failure", []),
        (traceback(HBM) + steps(3), "no_failure", [("E1000", "recovered")]),
        (HBM + "Training finished.\n", "no_failure", [("E1000", "recovered")]),
        ("INFO: Build completed successfully\n" + COMPLAINT, "unrecognized", []),
        ("Model loading finished successfully\n" + COMPLAINT, "unrecognized", []),
        ("Reading the settings...\nDone.\n" + COMPLAINT, "unrecognized", []),
        ("ERROR: Accessing retired flag 'xla_tpu_old_mode'\n", "no_failure", []),
        ("ERROR:absl:For checkpoint version > 1.0, we require users to provide\n", "no_failure", []),
        (steps(3) + "Done.\n" + COMPLAINT, "no_failure", []),
        ("Training completed successfully\n" + COMPLAINT, "no_failure", []),
        (HBM + steps(3) + traceback(MISSING_FILE), "unrecognized", [("E1000", "recovered")]),
        (HBM + steps(3) + HBM, "cause_found", [("E1000", "cause"), ("E1000", "recovered")]),
        (traceback(HBM) + SAVING, "cause_found", [("E1000", "cause")]),
        (HBM + " 3%|▎ | 3/99 [00:01<00:30]\r" * 5, "cause_found", [("E1000", "cause")]),
        (HBM + "".join(f" 3%|▎ | {n}/99 [00:01<00:30]\r" for n in range(5)), "cause_found", [("E1000", "cause")]),
        (HBM + "wandb: step 5\nwandb: step 6\n", "cause_found", [("E1000", "cause")]),
        (HBM + "Aborted (core dumped)\n" + steps(3), "cause_found", [("E1000", "cause")]),
        (CHECK, "cause_found", [("check-failure", "cause")]),
        (HBM + CHECK, "cause_found", [("E1000", "cause"), ("check-failure", "symptom")]),
        (traceback(MISSING_FILE) + CHECK, "unrecognized", [("check-failure", "symptom")]),
        (NO_DRIVER, "cause_found", [("cuda-init-failed", "cause")]),
        (NO_DRIVER + steps(3), "no_failure", [("cuda-init-failed", "notice")]),
        (NO_DRIVER + traceback(MISSING_FILE), "unrecognized", [("cuda-init-failed", "notice")]),
        (NO_DRIVER + CHECK, "cause_found", [("check-failure", "cause"), ("cuda-init-failed", "notice")]),
        ("Exception ignored in: <function close>\n" + traceback(MISSING_FILE), "no_failure", []),
        (steps(3) + "Segmentation fault (core dumped)\n", "cause_found", [("native-crash", "cause")]),
        (steps(3) + "F0314 09:20:00.000001 7 io.cc:1] The disk is on fire\n", "unrecognized", []),
        (steps(3) + "Killed\n", "cause_found", [("job-killed", "cause")]),
        (traceback(""), "unrecognized", []),
        (traceback("google.api_core.exceptions.NotFound: 404\n"), "unrecognized", []),
        (traceback('    raise RuntimeError("Array has been deleted")\n' + MISSING_FILE), "unrecognized", []),
    ],
    ids=lambda value: value[-40:] if isinstance(value, str) else "",
)  # fmt: skip
def test_verdicts(log, verdict, expected):
    diagnosis = diagnose(log)
    assert (diagnosis.verdict, roles(diagnosis)) == (verdict, expected)
    assert bool(diagnosis.unrecognized) == (verdict == "unrecognized")


def test_another_process_making_progress_is_not_recovery():
    log = prefixed("[rank0]: ")(HBM) + prefixed("[rank1]: ")(steps(5))
    assert roles(diagnose(log)) == [("E1000", "cause")]


def test_the_nearest_sign_of_origin_decides():
    error = "RuntimeError: CUDA error: an illegal memory access was encountered\n"
    in_torch = traceback('  File "/lib/torch/nn/module.py", line 1, in forward\n' + error)
    assert diagnose(NOTICE.replace("cuda_fft", "xla/cuda_fft") + in_torch).verdict == "unrecognized"


@pytest.mark.parametrize(
    ("log", "page"),
    [
        ("E2002", "E2002"),
        ("error e1001", "E1001"),
        ("CompileTimeHbmOom", "E1000"),
        ("See https://openxla.org/xla/errors/error_3001 for more details.", "E3001"),
        ("INTERNAL: E2001: a wording that no rule knows", "E2001"),
        ("INTERNAL: E0103: RuntimeUnexpectedCoreHalt: halted", "E0200"),
        (
            "E1001 15:00:00.000001 7 run.cc:1] failed with: e0200: RuntimeUnexpectedCoreHalt:",
            "E0200",
        ),
    ],
)
def test_printed_codes(log, page):
    assert [(f.id, f.matched_by) for f in diagnose(log).findings] == [(page, "code")]


@pytest.mark.parametrize(
    "log",
    [
        "E1001 16:19:34.000001 7 reflector.go:1] watch ended",
        "E0102 00:00:01.000001 7 jax_train.py:1] slow",
        "INTERNAL: E1001 16:19:34.000001 7 xla.cc:1] slow",
        "E0000 00:00:1750000000.000001 7 xla.cc:1] slow",
        "jax_model.py:9:0: E0102: function already defined line 3 (function-redefined)",
        "E0101: Explicit return in __init__ (return-in-init)",
        "error[E0200]: the trait `T` requires an `unsafe impl` declaration",
        "learning rate 1e1000, commit e2001",
    ],
)
def test_what_only_looks_like_a_code(log):
    diagnosis = diagnose(log)
    assert diagnosis.findings == []
    assert not any(failure.code for failure in diagnosis.unrecognized)


def test_a_code_without_a_page_is_unrecognized():
    (failure,) = diagnose("INTERNAL: E4242: CompileTimeSomethingNew: it broke").unrecognized
    assert (failure.code, failure.url) == ("E4242", None)


def test_a_status_code_is_a_fact_or_a_link_but_never_a_finding():
    (finding,) = diagnose(CHECK.replace("Check failed", "E0012: Internal: Check failed")).findings
    assert (finding.id, finding.facts["status_code"]) == ("check-failure", "E0012")
    (failure,) = diagnose("INVALID_ARGUMENT: E0002: InvalidArgument:\nbad", "ru").unrecognized
    assert failure.url == "/ru/guides/status-codes#E0002"


@pytest.mark.parametrize(
    "template",
    [
        "completed step: {n}, seconds: 1.2, TFLOP/s/device: 150.1, loss: 9.125",
        " {n}/100 ━━━━ 1s 5ms/step - accuracy: 0.5 - loss: 1.5",
        "{n}/100 - 1s - loss: 0.{n} - error: 0.3",
        "{n}it [00:05, 1.20s/it]",
        "{{'loss': 1.{n}, 'learning_rate': 5e-05}}",
        "INFO 03-14 09:00:0{n} [loggers.py:1] Avg prompt throughput: 1{n}.0 tokens/s",
        "INFO:tensorflow:global_step/sec: 1.{n}",
        " iteration  {n}/ 100 | consumed samples: 32",
        "step      {n} | train 3.5",
        'INFO:     192.0.2.1:400{n} - "POST /v1/completions HTTP/1.1" 200 OK',
    ],
)
def test_the_progress_of_real_trainers_shows_survival(template):
    progress = "".join(template.format(n=n) + "\n" for n in range(1, 900))
    assert roles(diagnose(traceback(HBM) + progress)) == [("E1000", "recovered")]
    assert diagnose(traceback(MISSING_FILE) + progress).verdict == "no_failure"


@pytest.mark.parametrize(
    "ending",
    [
        "Job finished at 10:00\n",
        "Training complete\n",
        "Job completed with exit code 1\n",
        "[step=100][wait] Waiting for the save\n[step=100][wait] Waiting is over\n",
        "Uploading:  10%|▎ | 1/10 [00:01<00:30]\nUploading: 100%|█| 10/10 [00:09<00:00]\n",
        'INFO:     192.0.2.1:4001 - "GET /health HTTP/1.1" 200 OK\n' * 5,
        "I0314 09:40:00.000001 7 pool.cc:3] Stopping a thread\n" * 100,
        "tests/test_a.py:5: OSError\n--- Captured stdout call ---\n" + steps(3),
    ],
    ids=lambda ending: ending[:30],
)
def test_what_is_printed_after_a_death_is_not_survival(ending):
    assert roles(diagnose(steps(3) + traceback(HBM) + ending)) == [("E1000", "cause")]
    assert diagnose(steps(3) + traceback(MISSING_FILE) + ending).verdict == "unrecognized"


def test_a_failed_test_is_a_failure():
    log = "E   assert 3 == 2\n\ntests/test_a.py:5: AssertionError\n=== 1 failed in 1.2s ===\n"
    assert [failure.line for failure in diagnose(log).unrecognized] == [1]


def test_progress_from_an_earlier_time_is_another_worker_s():
    dead = steps(3).replace("09:10", "09:20") + traceback(HBM)
    assert roles(diagnose(dead + steps(5))) == [("E1000", "cause")]


def test_a_death_is_not_hidden_by_an_earlier_one_with_work_in_between():
    restarted = diagnose(traceback(HBM) + "Aborted\n" + steps(5) + traceback(MISSING_FILE))
    assert [failure.line for failure in restarted.unrecognized] == [14]
    joined = diagnose(TIMEOUT + steps(5) + "Segmentation fault\n")
    assert (joined.answer.id, joined.answer.line) == ("native-crash", 8)


def test_a_driver_that_raises_a_worker_s_error_again_is_not_where_it_began():
    worker = prefixed("(pid=41) ")(steps(3) + traceback(HBM)).decode()
    assert diagnose(worker + traceback(HBM)).findings[0].host == "pid=41"


def test_a_server_that_reports_its_engine_s_death_adds_no_failure():
    wrapper = traceback("RuntimeError: Engine core initialization failed. See root cause above.")
    assert diagnose_files({"engine": TIMEOUT, "server": wrapper}).verdict == "symptoms_only"


@pytest.mark.parametrize(
    "log",
    [
        "slurmstepd: error: couldn't chdir to /data: going to /tmp instead\n" + "loading\n" * 5,
        "run.sh: line 4:  812 Terminated              tensorboard\n" + steps(5),
    ],
)
def test_a_launcher_s_complaint_in_a_healthy_job(log):
    assert diagnose(log).verdict == "no_failure"
