"""What is said of a failure that has no page, and of a text that is no log."""

import pytest

from tests.logs import MISSING_FILE, TIMEOUT, diagnose_files, traceback
from tests.thresholds import UNLIMITED, guards
from xla_errors import diagnose
from xla_errors.i18n import language, languages

IN_JAX = '  File "/env/site-packages/jax/_src/api.py", line 5, in run\n    go()\n'


def similar(message):
    return [page.id for page in diagnose(traceback(IN_JAX + message)).answer.similar]


def nearest(text):
    return [page.id for page in diagnose(text).grounds.similar]


@pytest.mark.parametrize("lang", languages())
def test_an_unknown_failure_gets_a_real_answer(lang):
    log = traceback(IN_JAX + "jax.errors.JaxRuntimeError: UNIMPLEMENTED: no such trick\n")
    answer = diagnose(log, lang).answer
    assert "JaxRuntimeError" in answer.title
    assert "/srv/train.py" in answer.summary
    assert "UNIMPLEMENTED" in answer.advice[0].text
    assert answer.advice[0].url.startswith(f"/{lang}/guides/status-codes#")


def test_other_workers_are_mentioned_only_to_someone_who_has_them():
    def said(diagnosis):
        answer = diagnosis.answer
        return " ".join([diagnosis.message, answer.summary, *(step.text for step in answer.advice)])

    alone = said(diagnose(traceback(MISSING_FILE)))
    assert "worker" not in alone
    assert "process" not in alone
    assert "w-1" in said(diagnose_files({"w-0": TIMEOUT, "w-1": traceback(MISSING_FILE)}))


@pytest.mark.parametrize(
    ("message", "owner", "action"),
    [
        ("NameError: name 'lr' is not defined\n", "program", "stop"),
        ("ConnectionResetError: [Errno 104] Connection reset by peer\n", "infrastructure", "retry"),
    ],
)
def test_the_exception_says_who_can_mend_it(message, owner, action):
    diagnosis = diagnose(traceback(message))
    assert (diagnosis.answer.owner, diagnosis.decision.action) == (owner, action)


@pytest.mark.parametrize(
    "message",
    [
        "RuntimeError: Engine core initialization failed. See root cause above.\n",
        "RuntimeError: DataLoader worker (pid(s) 41) exited unexpectedly\n",
    ],
)
def test_a_parent_that_only_saw_its_worker_stop_sends_the_reader_to_that_worker(message):
    (step,) = diagnose(traceback(message)).answer.advice
    assert step.text == language("en").t("unknown.step.child")


@guards("advise.similar.MIN_SHARE", off=0)
def test_a_page_is_similar_only_if_most_of_a_wording_is_there():
    assert similar("RuntimeError: memory ran out in the memory space called hbm\n")[0] == "E1000"
    assert (
        similar(
            "RuntimeError: the pages of the book ran out in the middle of chapter two, with space left\n"
        )
        == []
    )


@guards("advise.similar.MIN_WORDS", off=1)
def test_a_few_words_agree_by_chance():
    assert similar("RuntimeError: a check of the licence has failed\n") == []


@guards("advise.similar.MAX_SIMILAR", off=UNLIMITED)
def test_a_few_words_get_the_three_nearest_pages():
    assert len(nearest("out of memory")) == 3


@guards("report.MAX_QUESTION_BYTES", off=UNLIMITED)
def test_a_longer_text_is_not_taken_for_a_question():
    assert nearest("tpu memory\n")
    assert nearest("tpu memory\n" * 40) == []
