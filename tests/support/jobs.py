# SPDX-License-Identifier: BSD-3-Clause
"""Runs real MPI jobs, with a time limit, and reads what happened."""
import functools
import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import install

ISOLATE = ["unshare", "--net", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc",
           str(Path(__file__).with_name("isolate.sh"))]
CANNOT_MAKE_NAMESPACES = 77
STOPPED_EARLY = -signal.SIGKILL


def plugin_path(directory):
    return {"OMPI_MCA_opal_mca_base_component_path": f"SYSTEM_DEFAULT:{directory}"}


PLUGIN_PATH = plugin_path(install.PLUGINS)
# Adds the lines that Job.fixes reads.
DETAILS = {"OMPI_MCA_hotfix_report": "3"}


def lacking(reason):
    """Skips a test for want of something that CI must have."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must not skip: {reason}")
    pytest.skip(reason)


@functools.cache
def can_isolate():
    return os.geteuid() == 0 and subprocess.run([*ISOLATE, "true"]).returncode == 0


@dataclass
class Process:
    """A line of hotfix_report=2."""
    rank: int
    node: str
    plugins: set
    states: dict
    counts: dict
    problem: str

    @classmethod
    def parse(cls, line):
        words, problem = line.split(" problem=", 1)
        fields = dict(word.split("=", 1) for word in words.split())
        fixes = {key: value.split(":") for key, value in fields.items() if ":" in value}
        return cls(int(fields["rank"]), fields["node"], set(fields["plugins"].split(",")),
                   {fix: state for fix, (state, _) in fixes.items()},
                   {fix: int(count) for fix, (_, count) in fixes.items()}, problem)


@dataclass
class Fix:
    """A line of hotfix_report=3: one fix in one process."""
    rank: int
    state: str
    applied: int
    hit: int
    exposed: int
    why: str


@dataclass
class Job:
    command: list
    status: int  # None if it ran out of time
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def verdict(self):
        """For a reproducer: pass, wrong, crash, hang, error or unusable."""
        if re.search(r"^CANNOT RUN", self.output, re.M):
            return "unusable"
        if re.search(r"^WRONG", self.output, re.M):
            return "wrong"
        if re.search(r"Caught signal|Signal: |Assertion|exited on signal (6|7|11)"
                     r"|^FAILED rank \d+: crash", self.output, re.M):
            return "crash"
        if self.status is None or re.search(r"^HANG", self.output, re.M):
            return "hang"
        passed = self.status == 0 and re.search(r"^PASS", self.output, re.M)
        return "pass" if passed and not re.search(r"^ERROR", self.output, re.M) else "error"

    def ways(self, ranks):
        """The ways in which a reproducer failed after its set-up; see reproducers/harness.h."""
        ways = re.findall(r"FAILED rank \d+: (\w+)\n", self.output)
        found = set(ways) - {"hang"}
        # Ranks also wait for one that has failed in another way, or is still setting up.
        reached = set(re.findall(r"REACHED rank (\d+)\n", self.output.partition("FAILED rank")[0]))
        if len(reached) >= ranks:
            if ways[0] == "hang" if ways else self.status is None:
                found.add("hang")
            elif not ways and self.status > 0 and self.verdict != "unusable":
                found.add("crash")  # Open MPI ended the job without a word.
        if reached and "[0] func:" in self.output:
            found.add("crash")
        return found

    @property
    def processes(self):
        lines = re.findall(r"ompi-hotfix: process (rank=.*)", self.output)
        return sorted(map(Process.parse, lines), key=lambda process: process.rank)

    @property
    def messages(self):
        """What the plugins said, apart from their reports."""
        return re.findall(r"ompi-hotfix: (?!(?:process|build|fix|setting) rank=)(.*)", self.output)

    @property
    def fingerprints(self):
        return set(re.findall(r"ompi-hotfix: build rank=.* fingerprint=(\w+)", self.output))

    def fixes(self, fix):
        """What each process says about this fix, by rank. The job needs DETAILS."""
        lines = re.findall(rf"ompi-hotfix: fix rank=(\d+) id={fix} state=(\S+) applied=(\d+) "
                           r"hit=(\d+) exposed=(\d+) why=(.*)", self.output)
        assert lines, f"no process reported on {fix}\n{self}"
        return sorted((Fix(int(rank), state, *map(int, counts), why)
                       for rank, state, *counts, why in lines), key=lambda line: line.rank)

    def hits(self, fix):
        return sum(line.hit for line in self.fixes(fix))

    def exposures(self, fix):
        return sum(line.exposed for line in self.fixes(fix))

    def reasons(self, fix):
        return {line.why for line in self.fixes(fix)}

    def count(self, fix):
        return sum(process.counts[fix] for process in self.processes)

    def states(self, fix):
        return {process.states[fix] for process in self.processes}

    def __str__(self):
        output = re.sub(r" \w+=(active|observing|not-needed|not-in-use|off):0\b", "", self.output)
        output = re.sub(r"ompi-hotfix: fix .* applied=0 hit=0 exposed=0 .*\n", "", output)
        return f"{' '.join(self.command)}\nstatus {self.status}\n{output[-6000:]}"

    def assert_passed(self):
        assert self.verdict == "pass", str(self)

    def assert_fixed_by(self, fix):
        """It passed, and either the fix did something or this release does not need it."""
        self.assert_passed()
        assert self.count(fix) > 0 or self.states(fix) == {"not-needed"}, f"{fix} was idle\n{self}"


def environment():
    """The caller's, without MPI settings, and with the install under test first on PATH."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("OMPI_MCA_", "PRTE_MCA_", "PMIX_MCA_", "MAKE", "PYTEST_"))}
    return {**kept, "PATH": f"{install.OMPI_BIN}:{os.environ['PATH']}",
            "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "PRTE_ALLOW_RUN_AS_ROOT": "1", "PRTE_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_btl_tcp_if_include": "lo",
            # UCX 1.22's default way to hook mmap makes each process spin for half a second.
            "UCX_MEM_MMAP_HOOK_MODE": "reloc",
            "REPRODUCE_STALL": os.environ.get("REPRODUCE_STALL", "40")}


def stop(process):
    # The end of the namespaces takes every rank with it. Without them, mpirun has to do that.
    for signal_number in [signal.SIGTERM] * (not can_isolate()) + [signal.SIGKILL]:
        try:
            os.killpg(process.pid, signal_number)
            process.wait(3)
            return
        except (ProcessLookupError, subprocess.TimeoutExpired):
            pass


def watch(process, limit, read, until):
    deadline = time.monotonic() + limit
    while (left := deadline - time.monotonic()) > 0:
        try:
            return read(process.wait(min(left, 0.1) if until else left))
        except subprocess.TimeoutExpired:
            if until and until(so_far := read(STOPPED_EARLY)):
                return so_far
    return read(None)


def run(command, env=None, fixed=True, limit=120, until=None):
    """Runs any command. With `fixed`, the plugins are on the search path and report at exit.

    A value of None in `env` removes that variable. The job is stopped as soon as the function
    `until` accepts the Job as it stands.
    """
    command = [str(word) for word in command]
    with tempfile.TemporaryDirectory(prefix="job", ignore_cleanup_errors=True) as work:
        settings = {**environment(), "TMPDIR": work,
                    **({**PLUGIN_PATH, "OMPI_MCA_hotfix_report": "2"} if fixed else {}),
                    **(env or {})}
        out, err = Path(work, "stdout"), Path(work, "stderr")
        with out.open("wb") as stdout, err.open("wb") as stderr:
            process = subprocess.Popen(
                [*(ISOLATE if can_isolate() else []), *command], stdin=subprocess.DEVNULL,
                env={name: str(value) for name, value in settings.items() if value is not None},
                stdout=stdout, stderr=stderr, cwd=work, start_new_session=True)

        def read(status):
            return Job(command, status, *(path.read_text(errors="replace") for path in (out, err)))
        try:
            job = watch(process, limit, read, until)
        finally:
            if process.poll() is None:
                stop(process)
    if job.status == CANNOT_MAKE_NAMESPACES:
        lacking(f"cannot make namespaces: {job.output.strip()}")
    return job


def launcher(nodes=None):
    """mpirun, here or on pretend nodes with the slots in `nodes`, such as "2,2"."""
    if nodes:
        return [install.REPRODUCERS / "on-nodes", nodes]
    return ["mpirun", "--oversubscribe", "--bind-to", "none"]


def mpirun(ranks, *command, nodes=None, **options):
    return run([*launcher(nodes), "-n", ranks, *command], **options)


def reproduce(ranks, *arguments, **options):
    return mpirun(ranks, install.REPRODUCE, *arguments, **options)


def mpi4py(ranks, script, *arguments, **options):
    python = install.mpi4py_python() or lacking("this install has no mpi4py")
    return mpirun(ranks, python, "-m", "mpi4py", script, *arguments, **options)
