"""At a terminal, under an interactive shell, as a person runs it."""

import fcntl
import os
import select
import shlex
import signal
import subprocess
import termios

import pytest

from tests import logs
from tests.wrapper import jobs

PROMPT = b"prompt$ "


class Terminal:
    def __init__(self, screen):
        self.screen = screen
        self._unread = b""

    def type(self, text):
        os.write(self.screen, text.encode())

    def until(self, text):
        """Return what was shown before a text."""
        while text not in self._unread:
            assert select.select([self.screen], [], [], jobs.TIMEOUT_SECONDS)[0], self._unread
            self._unread += os.read(self.screen, 1 << 16)
        before, _, self._unread = self._unread.partition(text)
        return before

    def enter(self, line):
        self.type(line + "\n")
        return self.until(PROMPT)


def log_in():
    fcntl.ioctl(0, termios.TIOCSCTTY)
    # A script's `pytest &` ignores Ctrl-C, and the shell and its jobs would inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def terminal():
    screen, device = os.openpty()
    termios.tcsetwinsize(screen, (30, 90))
    modes = termios.tcgetattr(device)
    modes[3] &= ~termios.ECHO
    termios.tcsetattr(device, termios.TCSANOW, modes)
    with subprocess.Popen(
        ["bash", "--norc", "--noprofile", "--noediting", "+o", "history", "-i"],
        stdin=device,
        stdout=device,
        stderr=device,
        env=jobs.environment(PS1=PROMPT.decode(), PS2="", PROMPT_COMMAND=""),
        start_new_session=True,
        preexec_fn=log_in,
    ):
        os.close(device)
        try:
            terminal = Terminal(screen)
            terminal.until(PROMPT)
            yield terminal
        finally:
            os.close(screen)


def wrapped(job):
    return shlex.join([*jobs.RUN, "--", *job])


def test_the_screen_shows_what_it_would_without_the_wrapper(terminal):
    job = jobs.python(r"""
print([os.isatty(fd) for fd in range(3)], tuple(os.get_terminal_size()))
os.write(2, b"\r\x1b[32m 50%|##  |\r100%|####|\x1b[0m\n")
""")
    alone = terminal.enter(shlex.join(job))
    assert alone.startswith(b"[True, True, True] (90, 30)\r\n\r\x1b[32m")
    assert terminal.enter(wrapped(job)) == alone


def test_a_redirected_stream_is_no_terminal(terminal):
    job = jobs.python("print(os.isatty(1), os.isatty(2))")
    assert terminal.enter(f"{wrapped(job)} | cat") == b"False True\r\n"


def test_the_job_reads_the_keyboard(terminal):
    terminal.type(wrapped(jobs.python("print(input('name? ').upper())")) + "\n")
    terminal.until(b"name? ")
    assert terminal.enter("mesh") == b"MESH\r\n"


def test_the_job_follows_the_size_of_the_window(terminal):
    job = jobs.python("""
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
print("ready")
while os.get_terminal_size().columns == 90:
    signal.sigwait([signal.SIGWINCH])
print(os.get_terminal_size().columns)
""")
    terminal.type(wrapped(job) + "\n")
    terminal.until(b"ready\r\n")
    termios.tcsetwinsize(terminal.screen, (30, 61))
    assert terminal.until(PROMPT) == b"61\r\n"


def test_ctrl_c_ends_the_shells_loop_and_gets_no_diagnosis(terminal):
    # Short sleeps, because Python sees a Ctrl-C that comes just before a sleep only after it.
    job = jobs.python("print('ready')\nfor _ in range(6000): time.sleep(0.1)")
    terminal.type(f"for n in 1 2; do {wrapped(job)}; echo again; done\n")
    terminal.until(b"ready\r\n")
    terminal.type("\x03")
    shown = terminal.until(PROMPT)
    assert shown.count(b"KeyboardInterrupt") == 1
    assert b"again" not in shown
    assert jobs.said(shown) == ""
    assert terminal.enter("echo $?") == b"130\r\n"


def test_ctrl_z_suspends_the_job_and_fg_resumes_it(terminal):
    terminal.type(wrapped(jobs.python("print('ready'); print(input().upper())")) + "\n")
    terminal.until(b"ready\r\n")
    terminal.type("\x1a")
    assert b"Stopped" in terminal.until(PROMPT)
    assert terminal.enter("fg\nmesh").endswith(b"MESH\r\n")


def test_the_diagnosis_has_colours_only_where_they_are_wanted(terminal):
    command = wrapped(jobs.printing(logs.HBM))
    assert b"\x1b[" in terminal.enter(command)
    for plain in f"NO_COLOR=1 {command}", f"{command} 2>&1 | cat":
        shown = terminal.enter(plain)
        assert "E1000" in jobs.said(shown)
        assert b"\x1b" not in shown
