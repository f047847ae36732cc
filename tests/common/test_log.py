# SPDX-License-Identifier: BSD-3-Clause
"""What real jobs write to the log, and that the log can do them no harm."""
import json
import os
import re
import shutil
import stat
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from syslog import LOG_INFO, LOG_WARNING

import pytest

from support import install, jobs, log
from support.log import USER1, USER2, FIX, JOB

HERE = Path(__file__).parent
OBSERVE = {"OMPI_MCA_hotfix_mode": "observe"}
UNPATCHED = "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT"
once = pytest.mark.once


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "log").mkdir()
    return tmp_path / "log"


@pytest.fixture
def public():
    with log.public_directory() as place:
        yield place


def settings(place, more=None):
    """The variables that tell of the user and the scheduler are the test's own."""
    return {"OMPI_MCA_hotfix_log": place, "USER": None, "SLURM_JOB_ID": None, "PBS_JOBID": None,
            "LSB_JOBID": None, **(more or {})}


def logged(place, ranks, *command, env=None, **options):
    return jobs.mpirun(ranks, *command, env=settings(place, env), **options)


def surrounded(kind, path, place, ranks, *steps):
    if not jobs.can_isolate():
        jobs.lacking("mount namespaces need root")
    return jobs.run([sys.executable, HERE / "log_surroundings.py", kind, path, *jobs.launcher(),
                     "-n", ranks, JOB, *steps], env=settings(place))


def test_ranks_on_two_nodes_leave_one_line_for_the_job_and_one_for_their_event(directory):
    job = logged(directory, 4, JOB, "barrier", "defect", "defect", nodes="2,2",
                 env={"USER": "someone", "LSB_JOBID": "77"})
    job.assert_passed()
    assert job.messages == []
    line, event = log.lines_in(directory)
    assert line == {
        "ompi_hotfix": 1, "time": line["time"], "run": line["run"], "job": "77", "uid": os.getuid(),
        "user": "someone", "executable": str(JOB.resolve()), "node": line["node"], "ranks": 4,
        "ompi": install.VERSION.split("rc")[0], "version": line["version"], "build": line["build"],
        "mode": "repair"}
    assert {line["node"], event["node"]} <= {"node0", "node1"}
    assert [event[key] for key in ("run", "fix", "level", "call", "mode")] == [
        line["run"], FIX, "hit", "MPI_Alltoallw", "repair"]
    assert event["node"] == f"node{event['rank'] // 2}"
    assert event["shape"] and "271828182" not in json.dumps(event)


def test_spawned_processes_count_with_their_parent(directory):
    logged(directory, 1, JOB, "spawn", "defect").assert_passed()
    assert [line.get("fix") for line in log.lines_in(directory)] == [None, FIX]


@pytest.mark.releases("5.0.7-5.0")
def test_sessions_are_one_job(directory):
    # In a second session stock 5.0.3 crashes, and so does pml/ucx.
    logged(directory, 1, "env", "OMPI_MCA_pml=ob1", install.BUILD / "job-common", "sessions", 2,
           "no-window").assert_passed()
    assert [line["ranks"] for line in log.lines_in(directory) if "fix" not in line] == [1]


@once
def test_each_start_is_a_job_of_its_own(directory):
    for launcher in ([], [], [*jobs.launcher(), "-n", 1], [*jobs.launcher(), "-n", 1]):
        jobs.run([*launcher, JOB], env=settings(directory, {"PBS_JOBID": "5.head"})).assert_passed()
    assert [line["job"] for line in log.lines_in(directory)] == ["5.head"] * 4
    assert log.report(directory)["jobs"] == 4


@once
def test_a_job_counts_when_only_its_last_node_has_the_plugins(directory):
    job = logged(directory, 3, HERE / "only_on.sh", "node0", UNPATCHED, JOB, nodes="1,2",
                 env=OBSERVE)
    job.assert_passed()
    [line] = log.lines_in(directory)
    assert (line["node"], line["ranks"], line["mode"]) == ("node1", 3, "observe")


@once
def test_what_no_fix_watches_is_not_counted(directory):
    logged(directory, 1, JOB, "defect", env={"OMPI_MCA_hotfix_disable": "all"}).assert_passed()
    assert jobs.run(["ompi_info", "--all"], env=settings(directory)).status == 0
    assert log.lines_in(directory) == []


@once
@pytest.mark.parametrize("steps, lines", [("kill", 1), ("defect abort", 2), ("barrier crash", 2)])
def test_the_lines_outlive_the_job(directory, steps, lines):
    job = logged(directory, 1 if steps == "kill" else 3, JOB, *steps.split(), env=OBSERVE)
    assert job.status not in (0, None), str(job)
    assert [line["mode"] for line in log.lines_in(directory)] == ["observe"] * lines


@once
def test_the_program_notices_nothing(directory):
    job = jobs.run(["env", "-C", directory.parent, *jobs.launcher(), "-n", 1, JOB, "chdir",
                    "watchfully"], env=settings(directory.name))
    job.assert_passed()
    assert [stat.S_IMODE(path.stat().st_mode) for path in directory.iterdir()] == [0o600] * 2


@once
def test_any_text_stays_text(directory, tmp_path):
    program = os.fsencode(tmp_path) + b'/a"\\\t\x1b[2J\xff\xc3\xa9\xf0\x9f\x98\x80'
    shutil.copy(JOB, program)
    job = logged(directory, 1, os.fsdecode(program), "defect",
                 env={"USER": '","uid":5,"x":"\n', "PBS_JOBID": "\x7f" * 5000})
    job.assert_passed()
    event = log.lines_in(directory)[1]
    assert event["executable"] == program.decode(errors="replace")
    assert (event["user"], event["uid"]) == ('","uid":5,"x":"\n', os.getuid())
    assert re.fullmatch(r"\x7f{20,30}\.\.\.", event["job"])
    [finding] = log.report(directory)["findings"]
    assert finding["programs"][0]["executable"] == event["executable"]


def assert_goes_on(job, cause):
    job.assert_passed()
    [message] = job.messages
    assert "hotfix_log: cannot write to" in message and cause in message, str(job)


@once
def test_a_missing_directory(directory):
    assert_goes_on(logged(directory / "missing", 2, JOB, "defect"), "No such file")


@once
def test_a_limit_on_file_size(directory):
    assert_goes_on(logged(directory, 1, JOB, "limit", "defect"), "File too large")
    assert len(log.lines_in(directory)) == 1


@once
def test_a_full_directory(directory):
    job = surrounded("full", directory, directory, 2, "defect")
    assert_goes_on(job, "No space left")
    assert "files: filler\n" in job.stdout


@once
def test_a_directory_that_hangs(directory):
    if not os.access("/dev/fuse", os.W_OK):
        pytest.skip("a file system that hangs needs /dev/fuse")
    job = surrounded("hung", directory, directory, 2, "defect")
    assert_goes_on(job, "it does not answer")
    assert "a request hangs" in job.stdout


@once
def test_a_syslog_that_is_stuck(tmp_path):
    assert_goes_on(surrounded("stuck-syslog", tmp_path, "syslog", 2, "defect"), "does not answer")


@once
def test_syslog_gets_an_event_once_from_a_node(tmp_path):
    saved = tmp_path / "syslog"
    surrounded("syslog", saved, "syslog", 3, "barrier", "beside-syslog").assert_passed()
    line, event, *programs = saved.read_text().splitlines()
    assert line.startswith('<14>ompi-hotfix: {"') and event.startswith('<12>ompi-hotfix: {"')
    assert len(programs) == 3
    assert all(re.fullmatch(r"<155>.* program: its own message", text) for text in programs)
    found = log.report(saved)
    assert (found["jobs"], log.rows(found)) == (1, [("hit", FIX, "root", 1)])


@once
def test_a_syslog_with_a_stream_socket(tmp_path):
    surrounded("stream-syslog", tmp_path / "syslog", "SYSLOG", 2).assert_passed()
    [line] = (tmp_path / "syslog").read_text().splitlines()
    assert json.loads(line.removeprefix("<14>ompi-hotfix: "))["ranks"] == 2


def shared_names(run, priority, fix=""):
    """The names that every node tries for a line, as common/log/ makes them."""
    def extend(checksum, data):
        for byte in data:
            checksum = (checksum ^ byte) * 0x100000001b3 % 2**64
        return checksum
    name = extend(int(run, 16) + priority, fix.encode())
    return [f"{extend(name, struct.pack('Q', attempt)):016x}.jsonl" for attempt in range(8)]


def run_as(uid, public, *steps):
    plugins = shutil.copytree(install.PLUGINS, public / f"plugins-{uid}")
    return jobs.run([*log.as_user(uid), "env", "-C", public, *jobs.launcher(), "-n", 1,
                     public / JOB.name, *steps],
                    env=settings(public / "log", {**jobs.plugin_path(plugins), "HOME": public,
                                                  "TMPDIR": public, "GO_FILE": public / "go"}))


def plant(names, precious):
    """Puts things of the second user, and stale ones of the first, under the names to be tried."""
    link, dangling, second_name, fifo, folder, file, stale, empty = names
    link.symlink_to(precious)
    dangling.symlink_to(precious.with_name("new"))
    os.link(precious.with_name("linked"), second_name)
    os.mkfifo(fifo)
    folder.mkdir()
    for path, text in ((file, "second\n"), (stale, "old\n"), (empty, "")):
        path.write_text(text)
    os.utime(stale, (0, 0))
    for path in (fifo, folder, file):
        path.chmod(0o777)
    for path in names:
        os.lchown(path, USER1 if path in (second_name, stale, empty) else USER2, USER2)


@once
def test_no_user_can_read_redirect_or_block_the_lines_of_another(public):
    directory, precious = public / "log", public / "precious"
    for path in (precious, public / "linked"):
        path.write_text("first\n")
        os.chown(path, USER1, USER1)
    with ThreadPoolExecutor() as pool:
        job = pool.submit(run_as, USER1, public, "await", "defect")
        try:
            while not job.done() and not any(path.stat().st_size for path in directory.iterdir()):
                time.sleep(0.02)
            [first] = directory.iterdir()
            run = json.loads(first.read_text())["run"]
            assert first.name == shared_names(run, LOG_INFO)[0]
            planted = [directory / name for name in shared_names(run, LOG_WARNING, FIX)]
            plant(planted, precious)
        finally:
            (public / "go").touch()
        job.result().assert_passed()

    [event] = set(directory.iterdir()) - {first, *planted}
    assert json.loads(event.read_text())["fix"] == FIX
    assert [path.read_text() for path in (precious, planted[2], *planted[5:])] == [
        "first\n", "first\n", "second\n", "old\n", ""]
    assert not (public / "new").exists()
    for command in (["cat", event], ["truncate", "-s0", event], ["rm", "-f", event]):
        assert subprocess.run([*log.as_user(USER2), *command], capture_output=True).returncode == 1
    found = log.report(directory)
    assert log.rows(found) == [("hit", FIX, str(USER1), 1)]
    assert found["skipped"]["other_entries"] == 4


def caller(directory):
    [finding] = log.report(directory)["findings"]
    return finding["programs"][0]["latest"]


def assert_called_from(directory, function, source):
    lines = source.read_text().splitlines()
    [number] = [index + 1 for index, text in enumerate(lines) if "Alltoallw(" in text]
    found = caller(directory)
    assert (found["function"], Path(found["source"]).name) == (function, f"{source.name}:{number}")


@once
def test_a_caller_in_c_and_never_from_a_changed_binary(public):
    directory, program = public / "log", public / JOB.name
    os.chown(program, USER1, USER1)
    program.chmod(0o700)
    run_as(USER1, public, "defect").assert_passed()
    assert_called_from(directory, "exchange_with_self", HERE / "logged.c")

    os.chown(program, USER2, USER2)
    assert caller(directory)["unresolved"] == "the file is gone or unreadable"
    os.chown(program, USER1, USER1)
    original, times = program.read_bytes(), (0, program.stat().st_mtime_ns)
    for content, moment in ((original, (0, times[1] + 10**9)),
                            (original + b"x", times)):
        program.write_bytes(content)
        os.utime(program, ns=moment)
        found = caller(directory)
        assert (found["object"], found["function"], found["source"], found["unresolved"]) == (
            str(program), None, None, "the file has changed since")


@once
def test_a_stripped_caller_gets_no_wrong_name(public):
    subprocess.run(["strip", public / JOB.name], check=True)
    run_as(USER1, public, "defect").assert_passed()
    found = caller(public / "log")
    assert (found["function"], found["unresolved"]) == (None, "the file has no symbols")


@pytest.mark.real_world
def test_a_caller_in_fortran(directory, tmp_path):
    subprocess.run(["mpifort", "-g", HERE / "logged.f90", "-o", tmp_path / "logged"], check=True)
    (tmp_path / "logged").chmod(0o755)
    logged(directory, 1, tmp_path / "logged").assert_passed()
    assert_called_from(directory, "exchange_with_self_", HERE / "logged.f90")
