# SPDX-License-Identifier: BSD-3-Clause
"""What the tests of the log and of its report share."""
import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import install, jobs

JOB = install.BUILD / "job-logged"
FIX = "self_alltoallw_offsets"
# Users that the machine is unlikely to have.
USER1, USER2 = 61001, 61002


def as_user(uid):
    return ["setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]


@contextlib.contextmanager
def public_directory():
    """Has a copy of the job, and a log directory that many users share."""
    if not jobs.can_isolate():
        jobs.lacking("acting as other users needs root")
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        place.chmod(0o1777)
        shutil.copy(JOB, place)
        (place / "log").mkdir()
        (place / "log").chmod(0o1733)
        yield place


def lines_in(directory):
    """Each file is one line of ASCII. Jobs come before their events."""
    lines = [json.loads(path.read_text("ascii")) for path in Path(directory).iterdir()]
    return sorted(lines, key=lambda line: "fix" in line)


def run_report(*arguments, program=(install.TOOL,), text=None, env=None):
    """Standard input is `text`, which may be bytes."""
    done = subprocess.run([*program, "report", *arguments], capture_output=True, timeout=120,
                          input=text.encode() if isinstance(text, str) else text or b"",
                          env={**os.environ, "TZ": "UTC", **(env or {})})
    return jobs.Job([str(word) for word in done.args], done.returncode, done.stdout.decode(),
                    done.stderr.decode())


def report(*arguments, **options):
    job = run_report("--json", *arguments, **options)
    assert job.status == 0, str(job)
    return json.loads(job.stdout)


def rows(found):
    """A report's level, fix, user and number of jobs, for each program."""
    return [(finding["level"], finding["fix"], program["user"], program["jobs"])
            for finding in found["findings"] for program in finding["programs"]]
