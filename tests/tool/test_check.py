"""ompi-hotfix check. Most of these give it small tables of their own."""
import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support import cases, install, jobs
from tool_support import Copy, fails_with, script, succeeds, tool

FIX = "inter_scatter_wait"
DEFECT = f"{FIX} 3 basic,quick 4.1,5.0 inter_scatter_wait 1"
WITHOUT_FIXES = '[ "$OMPI_MCA_hotfix_disable" = all ]'


def set_table(copy, *lines):
    for table in copy.reproducers.glob("*.cases"):
        table.unlink()
    (copy.reproducers / "own.cases").write_text("\n".join(lines) + "\n")


def scripted(copy, name, text, fix="-", settings=""):
    """The lines of a case whose launcher is this shell text."""
    script(copy.reproducers / name, text)
    return f"setting {name} @launcher={name} {settings}\n{fix} 2 quick,{name} - {name}"


def results(job):
    return {case["name"].split()[0]: (case["without"], case["with"], case["result"])
            for case in json.loads(job.stdout)["cases"]}


def assert_shows_the_defect(job):
    [fix] = json.loads(succeeds(job).stdout)["fixes"]
    assert (fix["id"], fix["with"], fix["result"]) == (FIX, "pass", "fixed")
    assert fix["without"] in ("crash", "wrong", "hang")
    assert "[1/1] fixed" in job.stderr


def test_shows_stock_even_when_the_plugins_are_installed(sandbox, home):
    succeeds(tool("install"))
    (home / ".openmpi").mkdir()
    (home / ".openmpi/mca-params.conf").write_text(f"hotfix_enable = {FIX}\n")
    before = sandbox.changes()
    assert_shows_the_defect(tool("check", "--json", FIX))
    assert sandbox.changes() == before


@pytest.mark.once
def test_needs_no_root_and_no_source_tree():
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        place.chmod(0o777)
        copy = Copy(place / "copy")
        nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
        assert_shows_the_defect(jobs.run(
            [*(nobody if os.geteuid() == 0 else []), copy.tool, "check", "--json", FIX],
            env={"HOME": place, "TMPDIR": place}, fixed=False))
        assert list(place.iterdir()) == [place / "copy"]


@pytest.mark.once
def test_uses_the_users_launcher(tmp_path):
    launcher = script(tmp_path / "launcher", f"""echo "$1" >>{tmp_path}/calls; shift
        mpirun --oversubscribe --bind-to none --tag-output "$@" """)
    assert_shows_the_defect(tool("check", "--json", "--launcher", f"{launcher} 'a $b'", FIX))
    assert (tmp_path / "calls").read_text() == "a $b\n" * 4


@pytest.mark.once
def test_judges_each_outcome(copy):
    acted = f"echo 'ompi-hotfix: process rank=0 {FIX}=active:1 problem='"
    set_table(
        copy,
        scripted(copy, "fixed", f"{WITHOUT_FIXES} && echo HANG && exit 3; {acted}; echo PASS", FIX),
        scripted(copy, "guard", f"{WITHOUT_FIXES} && echo WRONG && exit 1; {acted}; echo PASS"),
        scripted(copy, "idle", f"{WITHOUT_FIXES} && echo WRONG && exit 1; echo PASS", FIX),
        scripted(copy, "healthy", "echo PASS"),
        scripted(copy, "broken", "echo 'Signal: Segmentation fault'; exit 139", FIX),
        scripted(copy, "harmed", f"echo PASS; {WITHOUT_FIXES}"),
        scripted(copy, "unusable", "echo 'CANNOT RUN: no namespaces'; exit 77"),
        scripted(copy, "unprepared", "echo PASS", settings="@output=injected"),
        scripted(copy, "lacking", "echo PASS", settings="@component=osc/none"),
        scripted(copy, "elsewhere", "echo PASS", settings="@releases=3.0"),
        scripted(copy, "slow", "echo PASS").replace("quick,", ""))
    job = copy("check", "--json")
    assert job.status == 1 and json.loads(job.stdout)["cases_left_for_all"] == 1
    untried = (None, None, "not-tried")
    assert results(job) == {
        "fixed": ("hang", "pass", "fixed"), "idle": ("wrong", "pass", "unclear"),
        "healthy": ("pass", "pass", "not-seen"), "broken": ("crash", "crash", "not-fixed"),
        "harmed": ("pass", "error", "worse"), "guard": ("wrong", "pass", "fixed"),
        "unusable": untried, "unprepared": untried, "lacking": untried}

    job = copy("check", "--all", env={"OMPI_MCA_hotfix_disable": FIX})
    assert [FIX, "crash", "crash", "off"] in [line.split() for line in job.stdout.splitlines()]
    assert "has no osc/none" in job.stdout and "no namespaces" in job.stdout
    assert "FAIL ONLY WITH the fixes:\n  harmed" in job.stdout and "slow" in job.stderr


@pytest.mark.once
def test_a_fix_gets_its_first_case_if_none_is_quick(copy):
    set_table(copy, *(scripted(copy, name, "echo PASS", FIX).replace("quick,", "")
                      for name in ("first", "second")), scripted(copy, "guard", "echo PASS"))
    assert list(results(copy("check", "--json"))) == ["guard", "first"]
    assert list(results(copy("check", "--json", "--all", FIX))) == ["first", "second"]


@pytest.mark.once
def test_a_slow_case_runs_only_if_its_fix_is_named(copy):
    set_table(copy, scripted(copy, "long", "echo PASS", FIX, "@limit=240").replace("quick,", ""),
              scripted(copy, "guard", "echo PASS"))
    assert list(results(copy("check", "--json"))) == ["guard"]
    assert list(results(copy("check", "--json", FIX))) == ["long"]


@pytest.mark.once
def test_spawns_on_a_machine_with_only_loopback():
    job = tool("check", "--json", "ucx_joined_jobs", env={"OMPI_MCA_btl_tcp_if_include": None})
    assert json.loads(succeeds(job).stdout)["fixes"][0]["with"] == "pass"


def stubborn(copy, tmp_path, limit):
    """A case that hangs, ignores SIGTERM, and has a process outside its session."""
    set_table(copy, scripted(copy, "stubborn", f"""{WITHOUT_FIXES} || {{ echo PASS; exit; }}
        trap '' TERM; touch litter; setsid sleep 600 &
        echo $$ $! >{tmp_path}/new; mv {tmp_path}/new {tmp_path}/pids; wait""",
                             FIX, f"@limit={limit}"))
    (tmp_path / "work").mkdir()
    return subprocess.Popen([copy.tool, "check", "--json"], stdout=subprocess.PIPE, text=True,
                            env={**jobs.environment(), "TMPDIR": str(tmp_path / "work")})


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_clean(tmp_path):
    alive = [pid for pid in (tmp_path / "pids").read_text().split() if Path("/proc", pid).exists()]
    return not alive and not list((tmp_path / "work").iterdir())


@pytest.mark.once
def test_survives_a_hang_and_cleans_up(copy, tmp_path):
    output = stubborn(copy, tmp_path, 3).communicate(timeout=120)[0]
    assert json.loads(output)["cases"][0]["without"] == "hang"
    assert is_clean(tmp_path)


@pytest.mark.once
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_cleans_up_when_stopped(copy, tmp_path, number):
    with stubborn(copy, tmp_path, 100) as process:
        wait_until((tmp_path / "pids").exists)
        process.send_signal(number)
        assert process.wait(60) == -number
    if number == signal.SIGKILL:
        wait_until(lambda: is_clean(tmp_path))
    assert is_clean(tmp_path)


@pytest.mark.once
@pytest.mark.parametrize("line, complaint", [
    (f"{FIX} 3 basic", "own.cases:2: a case needs"),
    (DEFECT.replace("basic", "basil"), 'own.cases:2: there is no setting "basil"'),
    (f"x{DEFECT}", f'own.cases:2: there is no fix "x{FIX}"')])
def test_names_the_line_of_a_bad_table(copy, line, complaint):
    set_table(copy, "# a comment", line)
    fails_with(complaint, copy("check"))


@pytest.mark.once
def test_stops_if_no_job_can_start():
    fails_with("cannot run no-such-launcher", tool("check", "--launcher", "no-such-launcher"))


@pytest.mark.thorough
def test_the_quick_check_agrees_with_the_tables():
    found = json.loads(succeeds(tool("check", "--json", limit=600)).stdout)
    certain = {case.fix for case in cases.ALL
               if case.applies and "@quick" in case.directives and case.always_fails_on_stock}
    assert certain <= {fix["id"] for fix in found["fixes"]
                       if fix["result"] == "fixed" or "out of time" in (fix["detail"] or "")}
    assert found["ompi_version"] == install.VERSION


@pytest.mark.releases("5.0.11")
@pytest.mark.parametrize("site_setting", ["", "btl_tcp_if_exclude = sppp\n"],
                         ids=["no-list", "exclude-list"])
def test_tcp_cases_run_beside_an_interface_and_the_sites_list(home, tmp_path, site_setting):
    if not jobs.can_isolate():
        jobs.lacking("needs a network namespace")
    (home / ".openmpi").mkdir()
    (home / ".openmpi/mca-params.conf").write_text(site_setting)
    wired = script(tmp_path / "wired", """ip link add e0 type veth peer name e1 &&
        ip address add 192.0.2.9/24 dev e0 && ip link set e0 up && ip link set e1 up &&
        exec "$@" """)
    fix = "han_rank_order" if site_setting else "tcp_crossed_links"
    job = tool(install.TOOL, "check", "--json", fix, program=wired,
               env={"OMPI_MCA_btl_tcp_if_include": None})
    assert [found["result"] for found in json.loads(job.stdout)["fixes"]] == ["fixed"], str(job)
