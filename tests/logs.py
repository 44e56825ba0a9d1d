"""Small logs, and the forms in which people have them."""

import gzip
import io
import json
import sys
import tarfile
import textwrap
import zipfile

from xla_errors.advise.calculation import calculator
from xla_errors.catalogue import catalogue
from xla_errors.engine import engine
from xla_errors.read import Budget

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HBM = (
    "jax.errors.JaxRuntimeError: RESOURCE_EXHAUSTED: XLA:TPU compile permanent error. Ran out of "
    "memory in memory space hbm. Used 20.00G of 16.00G hbm. Exceeded hbm capacity by 4.00G.\n"
)
ALIGNMENT = (
    "jax.errors.JaxRuntimeError: INTERNAL: Mosaic failed to compile TPU kernel: cannot statically "
    "prove that index in dimension 1 is a multiple of 128\n"
)
TIMEOUT = (
    "F0314 09:30:00.000001 77 client.h:86] Terminating process because the JAX distributed service "
    "detected fatal errors. absl::Status: UNAVAILABLE: Task 2 heartbeat timeout. This indicates "
    "that the remote task has failed, got preempted, or crashed unexpectedly.\n"
    "*** Check failure stack trace: ***\n"
)
NOTICE = (
    "E0000 00:00:1750000000.000001 12 cuda_fft.cc:477] Unable to register cuFFT factory: Attempting "
    "to register factory for plugin cuFFT when one has already been registered\n"
)
MISSING_FILE = "FileNotFoundError: [Errno 2] No such file or directory: 'shard-7'\n"
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


def traceback(exception):
    frames = '  File "/srv/train.py", line 9, in <module>\n    main()\n'
    return f"Traceback (most recent call last):\n{frames}{exception}"


def steps(count):
    return "".join(f"I0314 09:10:00.{n:06} 7 loop.py:3] step {n} loss 1.5\n" for n in range(count))


def diagnose_files(files, budget=None):
    budget = budget or Budget()
    reports = (
        report
        for name, log in files.items()
        for report in engine().read(name, [log.encode() if isinstance(log, str) else log], budget)
    )
    return engine().conclude(reports)


def calculators(*modules):
    """The calculators in some modules of `advise/`, by the id of the page that names each."""
    names = {id: topic.rule.calculator or "" for id, topic in catalogue().topics.items()}
    return {id: calculator(name) for id, name in names.items() if name.split(".")[0] in modules}


def roles(diagnosis):
    return [(finding.id, finding.role) for finding in diagnosis.findings]


def tar(files, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def zip_(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def per_line(template):
    return lambda log: "".join(template(line) + "\n" for line in log.splitlines()).encode()


def prefixed(prefix):
    return per_line(lambda line: prefix + line)


def cut_at(width):
    return per_line(lambda line: "\n".join(line[n : n + width] for n in range(0, len(line), width)))


def wrapped(line, width=70):
    return textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)


def entries(log):
    return [
        {"timestamp": f"2026-03-14T09:00:00.{n:04}Z", "textPayload": line}
        for n, line in enumerate(log.splitlines())
    ]


def notebook(*outputs):
    cells = [{"cell_type": "code", "source": [HBM], "outputs": [output]} for output in outputs]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1).encode()


PREFIXES = {
    "(Trainer pid=41, ip=192.0.2.1) ": "pid=41, ip=192.0.2.1",
    "\x1b[36m(pid=41)\x1b[0m ": "pid=41",
    "[pod/job-3/main] 2026-03-14T09:00:00.5Z ": "job-3",
    "2026-03-14T09:00:00.5Z stderr F ": None,
    "[rank12]: ": "rank12",
    "[default0]:": "default0",
    "[1,3]<stderr>:": "1,3",
    "[1,mpirank:3,algo-1]<stderr>:": "3",
    "[prterun-node1-812@1,3]<stderr>: ": "1,3",
    "(MapWorker(MapBatches(Predict)) pid=41) ": "pid=41",
    "2026-03-14T09:00:00+0000 vm python[7]: ": "vm python[7]",
    "Sat 2026-03-14 09:00:00 UTC vm python[7]: ": "vm python[7]",
    "[  812.500000] vm python[7]: ": "vm python[7]",
    '2026-03-14T09:00:00Z {container="main", pod="job-3"} ': "job-3",
    "2026-03-14T09:00:00.500000+00:00 train/default/4f2a ": "train/default/4f2a",
    "2026-03-14T09:00:00.500000+00:00 train-0 ": "train-0",
    "2026-03-14T09:00:00.5Z\tERROR\t": None,
    "train.2.k3v9x0q1m7zt@node7    | ": "train.2",
    "train-0-x7k2p main ": "train-0-x7k2p",
    "train-0\t": "train-0",
    " 12: ": "12",
    "trainer-1  | ": "trainer-1",
    "node7: ": "node7",
    "[pod/job-3/main] 5: ": "job-3 5",
    "logs/worker-4.log:": "logs/worker-4.log",
    "[2026-03-14T09:00:00.500Z] ": None,
    "test\tRun the tests\t2026-03-14T09:00:00.5Z ": None,
    "ERROR 2026-03-14 09:00:00 +0000 workerpool0-2 ": "workerpool0-2",
    "41.5s 7 ": None,
    "#8 12.04 ": None,
    'Step #2 - "train": ': None,
    "> ": None,
    "    ": None,
}

# These keep every line on its own number.
FORMS = {
    "crlf with a mark": lambda log: log.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda log: log.encode("utf-16"),
    "utf-16 big-endian, unmarked": lambda log: log.encode("utf-16-be"),
    "stray bytes": lambda log: b"\xcf\xf3\xf1\xea " + log.encode(),
    "gzip in two members": lambda log: b"".join(gzip.compress(p.encode()) for p in (log[:50], log[50:])),
    "zstd": lambda log: zstd.compress(log.encode()),
    "tar.gz": lambda log: tar({"a.log": log.encode()}, "w:gz"),
    "zip": lambda log: zip_({"a.log": log.encode()}),
    "colours": per_line(lambda line: "\x1b[1;31m" + line.replace(" ", "\x1b[0m ", 3)),
    "ray's repeats": per_line(lambda line: f"(pid=4) {line}\x1b[32m [repeated 8x across cluster]\x1b[0m"),
    "no-break spaces": lambda log: log.replace(" ", "\xa0").encode(),
    "progress bars": per_line(lambda line: "\r  3%|▎  | 3/99 [00:01<00:30]" + line),
    "docker": per_line(lambda line: json.dumps({"log": line + "\n", "stream": "stderr"})),
    "cloud logging lines": lambda log: "\n".join(map(json.dumps, entries(log))).encode(),
    "notebook": lambda log: notebook({"output_type": "stream", "text": log.splitlines(True)}),
}  # fmt: skip

RENUMBERING_FORMS = {
    "repr": lambda log: repr(log).encode(),
    "json string": lambda log: json.dumps(log).encode(),
    "word-wrapped": per_line(lambda line: "\n".join(wrapped(line))),
    "boxed": per_line(lambda line: "\n".join(f"│ {row:<70} │" for row in wrapped(line))),
    "cut at 80": cut_at(80),
    "cut at 120": cut_at(120),
    "cloud logging array": lambda log: json.dumps(entries(log)[::-1]).encode(),
}
