# SPDX-License-Identifier: BSD-3-Clause
"""diagnose on real jobs, and its reasoning on scripts that fail as a test tells them to."""
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support import cases, install, jobs
from tool_support import fails_with, script, tool

pytestmark = pytest.mark.once
ONCE = ["--repeat", "1"]
# mpirun would wait for seconds after each failure.
NO_GRACE = {"OMPI_MCA_odls_base_sigkill_timeout": 0, "PRTE_MCA_odls_base_sigkill_timeout": 0}


def diagnose(*arguments, env=None):
    return tool("diagnose", *arguments, env={**NO_GRACE, **(env or {})}, limit=400)


def reproducer(ranks, *arguments):
    return [*jobs.launcher(), "-n", ranks, install.REPRODUCE, *arguments]


def assert_verdict(job, ending, *details, status=0):
    _, _, verdict = job.stdout.partition("\nVerdict: ")
    assert job.status == status and verdict.split("\n")[0].endswith(ending), str(job)
    assert all(detail in verdict for detail in details), str(job)


@pytest.mark.releases("4.1,5.0")
def test_names_the_fix_for_a_crash():
    job = diagnose(*ONCE, "--", *reproducer(3, "inter_scatter_wait", 1, "cold"),
                   env=cases.variables("basic"))
    assert_verdict(job, "cured by inter_scatter_wait.", "Stock: failed 1 of 1 runs (exit status",
                   "ompi#12482", f"on Open MPI {install.VERSION}")
    assert job.stdout.index("will run several times") < job.stdout.index("Run 1,")


def test_names_the_fix_for_a_hang():
    """Each run that hangs takes the whole limit, so the search is among a few fixes."""
    others = set(install.catalogue()) - {"inter_idle_rank_tags", "rma_progress", "early_message"}
    job = diagnose(*ONCE, "--limit", 12, "--without", ",".join(others), "--",
                   *reproducer(3, "inter_idle_rank_tags"), env={"REPRODUCE_STALL": 0})
    assert_verdict(job, "cured by inter_idle_rank_tags.", "still running at the time limit")


def test_names_the_fix_for_wrong_data_where_the_plugins_are_installed_to_observe(tmp_path):
    (tmp_path / "log").mkdir()
    careless = script(tmp_path / "careless", '"$@"; exit 0')
    job = diagnose(*ONCE, "--expect", "grep -q ^PASS", "--", careless,
                   *reproducer(1, "self_alltoallw_offsets"),
                   env={**jobs.PLUGIN_PATH, "OMPI_MCA_hotfix_mode": "observe",
                        "OMPI_MCA_hotfix_enable": "all", "OMPI_MCA_hotfix_log": tmp_path / "log"})
    assert_verdict(job, "cured by self_alltoallw_offsets.",
                   "Stock (the installed plugins turned off): failed 1 of 1 runs (--expect",
                   "--mca hotfix_mode repair")
    assert not list((tmp_path / "log").iterdir()), "the runs went into the site's log"


def test_a_failure_that_is_not_ours():
    assert_verdict(diagnose(*ONCE, "--", *reproducer(2, "topo_map_surplus"),
                            env={"OMPI_MCA_hotfix_redirect_imports": 0}),
                   "They do not cure it.", "All fixes: failed 1 of 1")


def test_a_job_that_never_loads_the_plugins():
    job = diagnose(*ONCE, "--", "env", "-u", *jobs.PLUGIN_PATH, *reproducer(1, "file_positions"))
    assert_verdict(job, "No rank had a fix on, so every run was as on stock.", status=1)


def test_a_script_that_sets_the_switches_itself(tmp_path):
    stubborn = script(tmp_path / "stubborn", 'OMPI_MCA_hotfix_enable=self_alltoallw_offsets "$@"')
    job = diagnose(*ONCE, "--", stubborn, *reproducer(1, "self_alltoallw_offsets"))
    assert_verdict(job, "does not let diagnose switch the fixes.", status=1)


def pretend_job(place, condition):
    """It passes if the shell condition holds, which may ask `on FIX`, `plugins` and `run`.

    It speaks like a job on nodes that cannot see the log.
    """
    return script(place / "job", f"""
        on() {{ [[ ,$OMPI_MCA_hotfix_enable, = *,$1,* ]]; }}
        plugins() {{ [ -n "$OMPI_HOTFIX_RUN" ]; }}
        run=${{OMPI_MCA_hotfix_log##*/}} && run=${{run%.log}}
        on han_rank_order && echo 'ompi-hotfix: hotfix_log: cannot write to it' >&2
        {condition}""")


def start(place, *arguments, stdin=subprocess.DEVNULL):
    """Without an ompi_info to ask, a run takes no time. A shell may have left SIGINT ignored."""
    return subprocess.Popen([install.TOOL, "diagnose", *arguments], cwd=place, text=True,
                            stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                            env={**jobs.environment(), "PATH": "/nowhere"},
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


def finish(process):
    try:
        output = process.communicate(timeout=120)
    finally:
        process.kill()
    return jobs.Job(list(map(str, process.args)), process.returncode, *output)


@pytest.mark.parametrize("condition, ending, details, status", [
    ("! on rma_hints", "harmed by rma_hints.", ["--mca hotfix_disable rma_hints "], 0),
    ("! on rma_hints && ! on bsend_restart", "harmed by rma_hints, bsend_restart.",
     ["hotfix_disable rma_hints,bsend_restart "], 0),
    ("on inter_scatter_wait && on tcp_silent_link", "cured by inter_scatter_wait, tcp_silent_link.",
     ["passed 3 of 3"], 0),
    ("on rma_progress || ((run % 6 == 0))", "cured by rma_progress.", ["Stock: failed 6 of 8"], 0),
    ("((run % 3))", "do not end it.", ["Stock: failed 1 of 3", "fixes: failed 1 of 3"], 0),
    ("((run > 6 ? run % 4 : run % 2))", "as in a race.", [], 1),
    ("((run != 2))", "from chance.", ["Stock: failed 1 of 30"], 1),
    ("plugins", "with every fix turned off.", ["no fix cures it"], 1),
    ("! plugins", "even with every fix turned off.", [], 0),
    ("true", "did not fail, on stock or with the fixes.", ["--expect"], 0),
    ("exit 124", "They do not cure it.", ["(exit status 124)"], 0)],
    ids=["harm", "two-harms", "pair", "cured-race", "race", "lucky-race", "rare", "loading-cures",
         "loading-harms", "healthy", "status-124"])
def test_reasoning(tmp_path, condition, ending, details, status):
    job = finish(start(tmp_path, pretend_job(tmp_path, condition)))
    assert_verdict(job, ending, *details, status=status)


def test_a_harmful_fix_can_be_kept_from_hiding_a_cure(tmp_path):
    job = pretend_job(tmp_path, "on rma_progress && ! on rma_hints")
    assert_verdict(finish(start(tmp_path, "--without", "rma_hints", job)), "cured by rma_progress.")


def test_each_run_gets_the_same_words_and_input(tmp_path):
    words = ["$(echo a)", "*", "it's", "", "a b", "\x1b[2J", "--limit"]
    job = script(tmp_path / "job", 'read -r line; printf "<%s>" "$line" "$@"')
    (tmp_path / "input").write_text("first\nsecond\n")
    with (tmp_path / "input").open() as given:
        shown = finish(start(tmp_path, *ONCE, "--", job, *words, stdin=given)).stdout
    outputs = [path.read_text() for path in tmp_path.glob("ompi-hotfix-diagnose.*/*.out")]
    assert outputs == 2 * ["".join(f"<{word}>" for word in ["first", *words])]
    assert "'$(echo a)' '*' 'it'\\''s' '' 'a b'" in shown and "\x1b" not in shown


@pytest.mark.parametrize("ending", ["limit", "interrupt"])
def test_ends_what_it_started_and_nothing_else(tmp_path, ending):
    os.mkfifo(tmp_path / "started")
    job = script(tmp_path / "job", """[ -e ran ] && exit 0 || : >ran
        /usr/bin/setsid /bin/sh -c 'trap "" TERM; echo $$ >started; exec /bin/sleep 600' &
        exec /bin/sleep 600""")
    with subprocess.Popen(["/bin/sleep", "600"]) as bystander:
        try:
            process = start(tmp_path, *ONCE, "--limit", "5" if ending == "limit" else "100", job)
            daemon = subprocess.check_output(["cat", tmp_path / "started"], text=True, timeout=120)
            if ending == "interrupt":
                process.send_signal(signal.SIGINT)
            job = finish(process)
            assert not Path("/proc", daemon.strip()).exists() and bystander.poll() is None
        finally:
            bystander.kill()
    if ending == "interrupt":
        assert job.status == -signal.SIGINT and "Run 2" not in job.stdout, str(job)
    else:
        assert "Run 1, all fixes: failed, still running" in job.stdout, str(job)


def test_mistakes_cost_no_run(tmp_path):
    (tmp_path / "try #2").mkdir()
    for arguments, complaint, status in [
            ([], "needs a command", 2), (["--without", "x", "/bin/true"], 'no fix "x"', 2),
            (["/bin/true", "--mca", "hotfix_disable", "all"], "sets hotfix_disable itself", 2),
            (["mpirnu"], "cannot run mpirnu: it is not on PATH", 1),
            (["--expect", "./chek", "/bin/true"], "cannot run ./chek: No such file", 1),
            (["--output", "try #2", "/bin/true"], "Open MPI cannot pass on", 1),
            (["--output", "/nowhere", "/bin/true"], "cannot make a directory in /nowhere", 1)]:
        fails_with(complaint, finish(start(tmp_path, *arguments)), status)
    assert not list(tmp_path.rglob("ompi-hotfix-diagnose.*"))
