"""One fault, printed by the real tools, must always lead to the same line."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.thresholds import guards
from xla_errors import diagnose

MODEL = """\
import yaml_like


def load(name):
    settings = {"depth": 4}
    return yaml_like.lookup(settings, name)
"""
LIBRARY = "def lookup(table, key):\n    return table[key]\n"


@pytest.fixture
def run(tmp_path):
    """Run Python in a project whose `model.load` fails within an installed library."""
    packages = tmp_path / "site-packages"
    packages.mkdir()
    (packages / "yaml_like.py").write_text(LIBRARY)
    (tmp_path / "model.py").write_text(MODEL)

    def run(source, *command, name="main.py"):
        (tmp_path / name).write_text(textwrap.dedent(source))
        environment = os.environ | {"PYTHONPATH": f"{packages}:{tmp_path}", "COLUMNS": "120"}
        environment |= {"IPYTHONDIR": str(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(
            [sys.executable, *command, name],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        return diagnose(done.stdout)

    return run


def assert_leads_to_load(diagnosis):
    answer = diagnosis.answer
    assert (answer.exception, answer.raised_in) == ("KeyError", "yaml_like")
    place = answer.location
    assert (Path(place.file).name, place.line, place.function) == ("model.py", 6, "load")
    assert place.code == "return yaml_like.lookup(settings, name)"


PROGRAMS = {
    "plain": "model.load('width')",
    "rich": "import rich.traceback; rich.traceback.install(); model.load('width')",
    "rich with locals": """
        import rich.traceback
        rich.traceback.install(show_locals=True)
        model.load('width')
    """,
    "logged line by line": """
        import logging, traceback
        logging.basicConfig(format='%(asctime)s %(levelname)s %(name)s: %(message)s')
        try:
            model.load('width')
        except KeyError:
            for line in traceback.format_exc().splitlines():
                logging.error(line)
    """,
    "quoted by another": """
        import traceback
        try:
            model.load('width')
        except KeyError:
            text = traceback.format_exc()
        raise RuntimeError(f'Worker 0 failed with this error:\\n-----\\n{text}')
    """,
    "logged": """
        import logging
        try:
            model.load('width')
        except KeyError:
            logging.exception('Cannot start')
            raise SystemExit(1)
    """,
    "in a thread pool": """
        from concurrent.futures import ThreadPoolExecutor
        ThreadPoolExecutor().submit(model.load, 'width').result()
    """,
    "in a process pool": """
        import multiprocessing
        multiprocessing.get_context('fork').Pool(1).map(model.load, ['width'])
    """,
    "in an exception group": """
        import asyncio
        async def work():
            model.load('width')
        async def main():
            async with asyncio.TaskGroup() as group:
                group.create_task(work())
        asyncio.run(main())
    """,
    "in the handler of another": """
        try:
            open('/nowhere/settings')
        except OSError:
            model.load('width')
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_python(run, name):
    assert_leads_to_load(run("import model\n" + textwrap.dedent(PROGRAMS[name])))


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["Context", "Plain", "Verbose"])
def test_ipython(run, mode):
    command = "-m", "IPython", f"--InteractiveShell.xmode={mode}"
    assert_leads_to_load(run("import model\nmodel.load('width')", *command, name="cell.ipy"))


A_TEST = (
    "import model\n\ndef test_width():\n    print('step 1 loss 2.0')\n    model.load('width')\n"
)


@pytest.mark.parametrize("style", ["auto", "long", "short", "native"])
@pytest.mark.parametrize("options", [(), ("--showlocals",)], ids=["plain", "locals"])
def test_pytest(run, style, options):
    assert_leads_to_load(run(A_TEST, "-m", "pytest", f"--tb={style}", *options, name="test_a.py"))


@pytest.mark.parametrize("style", ["line", "no"])
def test_pytest_without_frames(run, style):
    answer = run(A_TEST, "-m", "pytest", f"--tb={style}", name="test_a.py").answer
    assert answer.exception == "KeyError"


def test_an_exception_is_shown_with_its_cause(run):
    source = """
        import model
        try:
            model.load('width')
        except KeyError as error:
            raise RuntimeError('the settings are incomplete') from error
    """
    (failure,) = run(source).unrecognized
    assert (failure.exception, failure.location.line) == ("RuntimeError", 6)
    assert failure.excerpt.startswith("KeyError: 'width'")
    assert failure.excerpt.endswith("RuntimeError: the settings are incomplete")


@guards("parse.frames.MAX_PATH_ROWS", off=2)
@pytest.mark.parametrize("width", [30, 33, 36])
def test_a_path_that_rich_cuts_into_rows_is_whole_again(run, tmp_path, width):
    source = f"import model, rich.traceback as t; t.install(width={width}); model.load('width')"
    answer = run(source).answer
    assert answer.raised_in == "yaml_like"
    assert (answer.location.file, answer.location.line) == (str(tmp_path / "model.py"), 6)


HANDLED = """
    import model, sys, traceback
    print('step 1 loss 2.0', 'step 2 loss 1.9', sep='\\n', flush=True)
    try:
        model.load('width')
    except KeyError as error:
        {}
"""


def test_a_stack_with_neither_heading_nor_exception_is_a_failure(run):
    answer = run(HANDLED.format("traceback.print_tb(error.__traceback__)")).answer
    assert (answer.raised_in, answer.location.function) == ("yaml_like", "load")


@pytest.mark.parametrize("printed", ["type(error), error", "sys.exc_info()"])
def test_a_handler_s_last_words_are_a_failure(run, printed):
    assert "KeyError" in run(HANDLED.format(f"print({printed})")).answer.excerpt


def test_a_stack_that_is_logged_with_a_warning_is_no_failure(run):
    source = """
        import logging
        def load():
            logging.warning('The cache is cold', stack_info=True)
        load()
    """
    assert run(source).verdict == "no_failure"


def test_a_crash_is_placed_in_the_thread_that_got_the_signal(run):
    source = """\
        import ctypes, threading, time
        def idle():
            time.sleep(60)
        def decode():
            ctypes.string_at(0)
        threading.Thread(target=idle, daemon=True).start()
        decode()
    """
    answer = run(source, "-X", "faulthandler").answer
    assert (answer.id, answer.facts["signal"]) == ("native-crash", "SIGSEGV")
    assert (answer.location.function, answer.location.line) == ("decode", 5)


def test_a_hang_is_placed_where_the_main_thread_waits(run):
    source = """\
        import faulthandler, queue
        def next_batch():
            return queue.Queue().get()
        faulthandler.dump_traceback_later(1, exit=True)
        next_batch()
    """
    answer = run(source).answer
    assert (answer.id, answer.location.function) == ("job-hung", "next_batch")


@pytest.mark.parametrize("lines", [5, 200, 5000])
def test_output_that_python_flushes_after_the_traceback_is_not_survival(run, lines, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    source = f"""
        import model
        for step in range({lines}):
            print(f'step {{step}} loss {{1 / (step + 1):.4f}}')
        model.load('width')
    """
    assert_leads_to_load(run(source, "-c", "import runpy; runpy.run_module('main')"))
