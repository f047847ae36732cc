# SPDX-License-Identifier: BSD-3-Clause
"""ompi-hotfix run."""
import json
import os
import shutil
import signal
import subprocess

import pytest

from support import install, jobs
from tool_support import (MPIRUN, PROBE, REPORT, Copy, fails_with, ompi_path, plain_job,
                          plugin_directories, script, succeeds, tool)

LONG, SHORT = "opal_mca_base_component_path", "mca_base_component_path"
OPENED = "the site's component opened"
ONE_RANK = [*jobs.launcher(), "-n", "1"]


def run(*command, env=None, **options):
    return tool("run", "--", *command, env={**REPORT, **(env or {})}, **options)


def assert_active(job, ranks=2, directory=install.PLUGINS):
    succeeds(job)
    assert [process.plugins for process in job.processes] == [
        {"coll", "osc", "pml", "io", "hook"}] * ranks, str(job)
    assert plugin_directories(job) == {directory.resolve()}


def search_path(*command, **options):
    job = succeeds(run(*command, "printenv", f"OMPI_MCA_{LONG}", **options))
    return job.stdout.strip().split(":")


def test_fixes_a_job_that_a_script_starts(tmp_path):
    job_script = script(tmp_path / "job", 'export OMPI_MCA_coll=self,basic,libnbc; "$@"')
    run(job_script, *jobs.launcher(), "-n", 3, install.REPRODUCE, "inter_scatter_wait",
        1).assert_fixed_by("inter_scatter_wait")


def test_adds_no_noise():
    def said(job):
        return [line for line in job.output.splitlines() if not line.startswith("PROBE ")]

    job = succeeds(tool("run", "--", *MPIRUN, PROBE))
    assert plugin_directories(job) == {install.PLUGINS}
    assert len(said(job)) == len(said(plain_job())), str(job)


@pytest.mark.releases("5.0")
@pytest.mark.parametrize("wrapped", ["script", "prun"])
def test_prte_and_prun(tmp_path, wrapped):
    session = script(tmp_path / "session", """
        prte --host localhost:2 >ready &
        until grep -q ready ready; do kill -0 $! || exit; sleep 0.1; done
        # 5.0.3's prun now and then outlives a job that has ended. Only that is tried again.
        attempt() {
            for _ in 1 2 3; do
                timeout -s KILL 25 "$@" >out 2>err; status=$?
                [ $status = 137 ] || break
            done
            cat out; cat err >&2; return $status
        }
        attempt "$@" && attempt prun -n 1 true
        kill $!; exit $status""")
    prun = ["prun", "--bind-to", "none", "-n", 2, PROBE]
    if wrapped == "script":
        assert_active(run(session, *prun))
    else:
        assert_active(jobs.run([session, install.TOOL, "run", "--", *prun], REPORT, fixed=False))


@pytest.mark.parametrize("name", ["a b'c;*(é)", "a:b", 'a$b`c"d\\'])
def test_reaches_other_nodes_from_an_odd_path(tmp_path, name):
    copy = Copy(tmp_path / name)
    # Like ssh, the agent that starts the daemons is to pass on no variable of ours.
    forget = script(tmp_path / "forget", f'[ "$ON_NODES_STAGE" != agent ] || unset OMPI_MCA_{LONG}')
    job = run(*jobs.launcher("1,1"), "-n", 2, PROBE, program=copy.tool, env={"BASH_ENV": forget})
    assert_active(job, directory=copy.plugins)
    assert {process.node for process in job.processes} == {"node0", "node1"}
    assert job.messages == []


@pytest.mark.once
def test_explains_a_path_that_it_cannot_pass_on(tmp_path):
    job = Copy(tmp_path / "a:b")("run", "true", env={"XDG_CACHE_HOME": "/dev/null/x"})
    fails_with("cannot pass on the ':'", job)


def test_a_node_without_our_directory_keeps_the_others(copy, site_directory, tmp_path):
    if not jobs.can_isolate():
        jobs.lacking("hiding a directory needs root")
    rank = script(tmp_path / "rank", f"""[ "$(hostname)" = node1 ] || exec "$@"
        exec unshare --mount sh -c 'mount -t tmpfs none {copy.plugins.parent} && "$0"' "$@" """)
    job = succeeds(run(*jobs.launcher("1,1"), "-n", 2, rank, PROBE, program=copy.tool,
                       env={f"OMPI_MCA_{LONG}": f"SYSTEM_DEFAULT:{site_directory}"}))
    assert [process.node for process in job.processes] == ["node0"]
    assert job.stdout.count(OPENED) == 2, str(job)


def parameter_file(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("way", ["long variable", "short variable", "user's file", "option",
                                 "long option", "-x", "--tune", "env", "script",
                                 "default directory"])
def test_keeps_the_users_components(way, site_directory, home):
    path, env, options = f"SYSTEM_DEFAULT:{site_directory}", {}, []
    if way.endswith("variable"):
        env = {f"OMPI_MCA_{LONG if way.startswith('long') else SHORT}": path}
    elif way == "user's file":
        parameter_file(home / ".openmpi/mca-params.conf", f"{SHORT} = {path}\n")
    elif way.endswith("option"):
        options = ["--mca", LONG if way.startswith("long") else SHORT, path]
    elif way == "-x":
        options = ["-x", f"OMPI_MCA_{SHORT}={path}"]
    elif way == "env":
        options = ["env", f"OMPI_MCA_{LONG}={path}"]
    elif way == "script":
        options = [script(home / "job", f'OMPI_MCA_{SHORT}={path} exec "$@"')]
    elif way == "--tune":
        options = ["--tune", parameter_file(home / "tune", f"{SHORT}={path}\n")]
    else:
        shutil.copytree(site_directory, home / ".openmpi/components")
    job = run(*ONE_RANK, *options, PROBE, env=env)
    assert_active(job, ranks=1)
    assert OPENED in job.stdout, str(job)


def test_keeps_the_sites_settings_and_the_users(sandbox, site_directory):
    with open(ompi_path("sysconfdir") / "openmpi-mca-params.conf", "a") as settings:
        print(f"\n{LONG} = SYSTEM_DEFAULT:{site_directory}\nhotfix_report = 2", file=settings)
    job = tool("run", "--", *ONE_RANK, PROBE, env={"OMPI_MCA_hotfix_disable": "coll_mixed_types"})
    assert_active(job, ranks=1)
    assert OPENED in job.stdout and job.states("coll_mixed_types") == {"off"}


def test_says_so_if_the_site_forces_the_search_path(sandbox):
    override = ompi_path("sysconfdir") / "openmpi-mca-params-override.conf"
    override.write_text(f"{SHORT} = SYSTEM_DEFAULT\n")
    job = succeeds(run("env"))
    assert str(override) in job.stderr and LONG not in job.stdout


@pytest.mark.once
def test_comes_before_a_directory_that_ends_the_search(tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/link").symlink_to("nowhere")
    for last in (str(tmp_path / "missing"), str(tmp_path / "broken")):
        assert search_path(env={f"OMPI_MCA_{SHORT}": f"SYSTEM_DEFAULT:{last}:/"}) == [
            "SYSTEM_DEFAULT", str(install.PLUGINS), last, "/"]


@pytest.mark.once
def test_the_innermost_of_nested_runs_wins(older):
    once = search_path()
    assert search_path(install.TOOL, "run") == once
    assert search_path(install.TOOL, "run", program=older.tool) == once


@pytest.mark.once
def test_works_before_open_mpi_is_on_the_path(tmp_path):
    printenv = script(tmp_path / "printenv", f'echo "$OMPI_MCA_{LONG}"')
    job = jobs.run(["env", "PATH=/nowhere", install.TOOL, "run", printenv], fixed=False)
    assert succeeds(job).output.startswith(f"SYSTEM_DEFAULT:{install.PLUGINS}")


def test_ompi_option_selects_the_launcher():
    job = jobs.run(["env", "PATH=/nowhere", install.TOOL, "run", "--ompi", ompi_path("prefix"),
                    "mpirun", "--version"], fixed=False)
    assert install.VERSION in succeeds(job).stdout


@pytest.mark.once
def test_is_not_silently_shadowed(sandbox, older):
    for plugin in older.plugins.glob("*.so"):
        shutil.copy(plugin, sandbox.components)
    job = run(*ONE_RANK, PROBE)
    assert_active(job, ranks=1, directory=sandbox.components)
    assert f"another build of the plugins, installed in {sandbox.components}" in job.stderr

    job = tool("run", "--first", *ONE_RANK, PROBE, env=REPORT)
    assert_active(job, ranks=1)
    assert job.messages == []
    assert succeeds(older("run", "true")).output == ""


def test_observes_and_logs(tmp_path):
    job = succeeds(tool("run", "--observe", "--log", tmp_path / "a log", *ONE_RANK, PROBE,
                        env={**REPORT, "OMPI_MCA_hook_hotfix_mode": "repair"}))
    assert job.states("coll_mixed_types") == {"observing"} and job.messages == []
    [line] = (path.read_text() for path in (tmp_path / "a log").iterdir())
    assert json.loads(line)["mode"] == "observe"


@pytest.mark.once
@pytest.mark.parametrize("lost, warns", [
    (f"OMPI_MCA_{LONG}", True), ("NOTHING", False),
    pytest.param("OMPI_HOTFIX_MARK", False, marks=pytest.mark.thorough)])
def test_warns_if_no_rank_loads_the_plugins(tmp_path, lost, warns):
    # The pipe stays open until the watcher has ended.
    through_pipe = script(tmp_path / "job", 'set -o pipefail; "$@" 2>&1 | cat; status=$?; ls; '
                                            'exit $status')
    job = jobs.run([through_pipe, install.TOOL, "run", *MPIRUN, "env", "-u", lost,
                    install.BUILD / "job-common", "healthy"], fixed=False)
    job.assert_passed()
    assert [message.split(",")[0] for message in job.messages
            ] == ["no rank loaded the plugins"] * warns
    assert "ompi-hotfix." not in job.stdout


@pytest.mark.once
def test_passes_on_arguments_input_and_status():
    words = ["", "a b", "--help", "$HOME", "'\"", "--"]
    result = subprocess.run(
        [install.TOOL, "run", "sh", "-c", 'cat; printf "%s|" "$@"; exit 42', "sh", *words],
        input="input\n", capture_output=True, text=True, env=jobs.environment(), timeout=60)
    assert (result.returncode, result.stdout, result.stderr) == (
        42, "input\n" + "|".join(words) + "|", "")
    fails_with("cannot run no-such-command", run("no-such-command"), 127)
    fails_with("cannot run /dev/null", run("/dev/null"), 126)


def test_passes_on_a_ranks_status():
    assert run(*ONE_RANK, "sh", "-c", "exit 9").status == 9


@pytest.mark.once
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1, signal.SIGKILL])
def test_passes_on_signals(number):
    with subprocess.Popen([install.TOOL, "run", "sh", "-c", "echo $$; exec sleep 60"],
                          stdout=subprocess.PIPE, env=jobs.environment()) as process:
        assert int(process.stdout.readline()) == process.pid
        os.kill(process.pid, number)
        assert process.wait(30) == -number
