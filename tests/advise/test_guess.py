"""Pages that are guessed from a message's subject. The messages here are made up."""

from collections import Counter

import pytest
from msgspec.structs import replace

from tests.logs import steps
from tests.thresholds import UNLIMITED, guards
from xla_errors import diagnose
from xla_errors.advise import explain
from xla_errors.catalogue import Catalogue, catalogue
from xla_errors.catalogue.subjects import Subject, subjects
from xla_errors.check.subjects import subject_problems
from xla_errors.engine import Engine
from xla_errors.i18n import language
from xla_errors.present.reading_order import outline
from xla_errors.resources import CONTENT

PACKAGES = "/srv/venv/lib/python3.12/site-packages/"
UNEVEN = "ValueError: the two halves must have one shape, got (4, 2) and (4, 3)\n"


def raised(message, *, at=None, function="run", code="return work(x)"):
    """A traceback that ends in a file of a library or, without `at`, in the reader's own."""
    file = PACKAGES + at if at else "/srv/model.py"
    return (
        'Traceback (most recent call last):\n  File "/srv/fit.py", line 9, in <module>\n'
        f'    main()\n  File "{file}", line 31, in {function}\n    {code}\n{message}\n'
    )


def guess(log):
    diagnosis = diagnose(log)
    assert diagnosis.verdict == ("cause_found" if diagnosis.is_guess else "unrecognized")
    return diagnosis.answer.id if diagnosis.is_guess else None


@pytest.mark.parametrize(
    ("log", "page"),
    [
        (UNEVEN, "shape-mismatch"),
        (raised(UNEVEN, at="diffrax/_halves.py"), "shape-mismatch"),
        (raised(UNEVEN, code="y = jnp.halves(x)"), "shape-mismatch"),
        ("TypeError: a window needs a static size, not a DynamicJaxprTracer", "jax-concretization"),
        ("E0314 09:20:00.000001 7 ring.cc:3] NCCL gave up on the ring for XLA", "nccl-failure"),
        (raised("ValueError: a stream is spent", at="flax/core/scope.py"), "flax-state"),
        (raised("ValueError: no decay is set", at="optax/contrib/_new.py"), "optimizer-misuse"),
        ('F0314 09:20:00.000001 7 alias.cc:3] false && "read after write"', "check-failure"),
        (
            raised(
                "AttributeError: module 'klu' has no attribute 'mul'",
                at="sax/solve.py",
                code="jax.vmap(klu.mul)",
            ),
            "library-version-skew",
        ),
        (
            "TypeError: lift() missing 1 required keyword-only argument: 'mode'",
            "library-version-skew",
        ),
        ("NotImplementedError: JAX does not support a dynamic length here", "jax-concretization"),
        ("error: 'vector.broadcast' op source type is not a vector", "mosaic-unsupported"),
        (
            "TypeError: unsupported operand type(s) for @: 'ArrayImpl' and 'Stencil'",
            "invalid-jit-argument",
        ),
        (raised("ValueError: two sides", at="jax/_src/tree_util.py"), "pytree-mismatch"),
        (
            "LookupError: No gradient defined for operation 'a/grad' (op type: XlaDynamicUpdateSlice)",
            "transform-not-supported",
        ),
        (raised("KeyError: 3", at="jax/_src/dlpack.py"), "dlpack-failed"),
        (raised("BufferError: no DLPack for this", code="jnp.from_dlpack(t)"), "dlpack-failed"),
        ("ValueError: a sort cannot take the symbolic dimension 'n'", "symbolic-shape"),
        (raised("ValueError: the profiler is busy", at="jax/_src/profiler.py"), "profiler-failed"),
        ("TypeError: cannot pickle 'flax.core.Lease' object", "pickle-failed"),
        (
            raised(
                "IndexError: index 7 out of bounds for axis 0 with size 4", at="jax/_src/lax/x.py"
            ),
            "shape-mismatch",
        ),
        (
            raised("ValueError: no core is of that kind", at="jax/_src/tpu_custom_call.py"),
            "mosaic-unsupported",
        ),
    ],
)
def test_a_new_message_gets_the_page_of_its_subject(log, page):
    assert guess(log) == page


@pytest.mark.parametrize(
    "log",
    [
        raised(UNEVEN),
        raised(UNEVEN, code='raise ValueError(f"jax: the two halves ...")'),
        raised(UNEVEN, at="torch/nn/functional.py"),
        raised(UNEVEN, at="numpy/lib/shape_base.py").replace("/venv/", "/jax-env/"),
        "ValueError: operands could not be broadcast together with shapes (3,) (4,)",
        "RuntimeError: the lease for shard 4 was taken by another reader",
        "RuntimeError: NCCL gave up on the ring",
        "NotImplementedError: only eager.\n\nArguments received by A.call():\n  • x=tf.Tensor(shape=(4,))",
        "TypeError: cannot pickle '_thread.lock' object",
        raised("BufferError: no DLPack for this", at="torch/utils/dlpack.py"),
        "AttributeError: 'Mesh' object has no attribute 'shardings_of'",
        "INVALID_ARGUMENT: E4242: CompileTimeSomethingNew: the shapes must agree",
    ],
)
def test_nothing_is_guessed_for_another_stack_the_readers_own_error_or_a_new_code(log):
    assert guess(log) is None


def test_a_rule_that_has_refused_its_own_words_is_not_overruled():
    assert guess("InvalidArgumentError: Incompatible shapes: [8,3] vs. [8,4] [Op:AddV2]") is None


def test_a_rule_that_knows_only_the_class_has_not_refused_the_message():
    message = "NotImplementedError: Peek does not support masks"
    assert (
        guess(raised(message, at="jax/_src/pallas/mosaic/sc_lowering.py")) == "mosaic-unsupported"
    )
    assert guess(raised(message, at="jax/_src/other.py")) is None


def test_a_keyword_is_blamed_on_versions_unless_the_reader_wrote_it():
    message = "TypeError: lower() got an unexpected keyword argument 'tiles'"
    assert guess(message) == "library-version-skew"
    assert guess(raised(message, at="jax_triton/lib.py", code="make(")) == "library-version-skew"
    assert guess(raised(message, at="flax/linen/module.py", code="f(*args, **kwargs)")) is None
    assert guess(raised(message, code="jax.jit(f).lower(tiles=2)")) is None


@pytest.mark.parametrize(
    "message",
    [
        "AttributeError: 'builtin_function_or_method' object has no attribute 'tags'",
        "TypeError: no",
    ],
)
def test_a_library_that_fails_while_it_is_imported_is_blamed_on_versions(message):
    def after(line, at):
        return guess(raised(message, at=at, function="<module>").replace("main()", line))

    assert after("import tensorflow as tf", "tensorflow/names.py") == "library-version-skew"
    assert after("from netket import graph", "netket/graph.py") == "library-version-skew"
    assert after("main()", "netket/graph.py") is None
    assert after("import pandas", "pandas/frame.py") is None
    assert after("import jax_model", None) is None


@guards("advise.guess.PASTE_LINES", off=UNLIMITED)
def test_in_a_whole_log_the_origin_has_to_show():
    assert guess(steps(40) + raised(UNEVEN, at="jax/_src/halves.py")) == "shape-mismatch"
    assert guess(steps(40) + UNEVEN) is None


@guards("advise.guess.OPENING_CHARACTERS", off=UNLIMITED)
def test_a_word_far_down_a_message_is_not_its_subject():
    assert guess("ValueError: the licence has run out. " + "Read on. " * 80 + UNEVEN[12:]) is None


@pytest.mark.parametrize("lang", ["en", "tr", "ru", "vi"])
def test_the_reader_is_told_that_it_is_a_guess(lang):
    reader = language(lang)
    diagnosis = explain(diagnose(raised(UNEVEN, at="diffrax/_halves.py")), reader, catalogue())
    shown = outline(diagnosis, reader)
    assert diagnosis.to_dict()["findings"][0]["guessed"] is True
    assert (shown.verdict, shown.tone) == (reader.t("diagnosis.verdict.guessed"), "unsure")
    assert shown.lead == [reader.t("diagnosis.message.guessed"), diagnosis.answer.summary]
    assert [step.text for step in diagnosis.answer.advice] == [
        catalogue().topics["shape-mismatch"].page(lang).front.action,
        reader.t("unknown.step.call"),
    ]
    assert diagnosis.answer.location.file == "/srv/fit.py"


def test_a_guessed_complaint_still_asks_whether_the_job_has_stopped():
    answer = diagnose("E0314 09:20:00.000001 7 ring.cc:3] NCCL gave up on the ring for XLA").answer
    assert (answer.guessed, answer.kind) == (True, "complaint")
    assert answer.advice[-1].text == language("en").t("unknown.step.complaint")


def test_a_known_message_is_no_guess():
    known = diagnose("TypeError: cannot reshape array of shape (3,) (size 3) into shape (2,)")
    assert (known.answer.id, known.answer.guessed) == ("shape-mismatch", False)


def test_a_guess_does_not_tell_a_scheduler_to_retry():
    diagnosis = diagnose("XlaRuntimeError: INTERNAL: CUDA reports an uncorrectable fault in row 3")
    assert (diagnosis.answer.id, diagnosis.is_guess) == ("gpu-hardware-fault", True)
    assert diagnosis.decision.action == "inspect"


def test_without_the_wordings_the_subjects_find_the_pages_of_real_messages():
    bare = Catalogue(CONTENT)
    errors = [each for each in bare.topics.values() if not each.id.startswith(("job-", "notice-"))]
    for topic in errors:
        topic.rule = replace(topic.rule, wordings=(), name=None)
        vars(topic).pop("wordings", None)
    engine, right, wrong = Engine(bare), Counter(), Counter()
    for topic in errors:
        for diagnosis in (engine.diagnose_text(sample.log) for sample in topic.rule.samples):
            if diagnosis.is_guess:
                (right if diagnosis.answer.id == topic.id else wrong)[diagnosis.answer.id] += 1
    named = {subject.page for subject in subjects().subjects if subject.page}
    assert named - set(right) <= {"optimizer-misuse"}  # its samples have no frames
    # Most of the wrong ones are messages that belong to a narrower page with a similar subject.
    assert right.total() > 4 * wrong.total()
    assert right.total() > sum(len(topic.rule.samples) for topic in errors) / 2


@pytest.mark.parametrize(
    ("subject", "problem"),
    [
        (Subject("no-such-page", ("mesh",)), "does not exist"),
        (Subject("gpu-oom"), "needs `words`"),
        (Subject("gpu-oom", ("<gpus>",)), "is not in `[terms]`"),
        (Subject("gpu-oom", ("memory",), unless="(host"), "RE2 refuses"),
        (Subject("gpu-oom", raised_at="(?!jax)"), "RE2 refuses"),
    ],
)
def test_the_check_finds_an_unsound_subject(subject, problem):
    (found,) = subject_problems(subject, catalogue())
    assert problem in found
